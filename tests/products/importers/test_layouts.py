"""Each platform's export becomes the products that its shop shows, and costs stay out."""

import csv
import io
from decimal import Decimal

import pytest

from products.records import pack


def offers(product):
    return [(v.sku, *v.options.values(), v.price, v.list_price, v.stock) for v in product.variants]


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,\
Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src,Cost per item,\
Price / Canada,Status
tee,Tee,<p>Soft &amp; light</p><style>p{}</style><ul><li>Cotton</li></ul>,Fern,Shirts,"a, b",true,Size,S,'007,\
shopify,-2,deny,20.00,25.00,https://x.example/1.png,7.77,31.00,active
tee,,,,,,,,M,'007,shopify,0,continue,22.00,0.00,,7.77,,
mug,Mug,,Fern,,,true,Title,Default Title,,,0,deny,9.50,,,7.77,,active
tee,,,,,,,,,,,,,,,https://x.example/2.png,,,
cap,Cap,,,,,true,Size,S,CAP-S,shopify,1,deny,5,,,,,draft
cap,,,,,,,,M,CAP-M,shopify,1,deny,5,,,,,
hat,Hat,,,,,false,Title,Default Title,HAT,shopify,1,deny,5,,,,,active
"""


def test_shopify(other_shop, imported):
    products = imported(other_shop, SHOPIFY)
    tee, mug = products["tee"], products["mug"]
    assert (tee.description, tee.brand, tee.categories, tee.tags) == (
        "Soft & light\nCotton",
        "Fern",
        ["Shirts"],
        ["a", "b"],
    )
    assert offers(tee) == [("007", "S", 20, 25, 0), ("007", "M", 22, None, None)]
    assert (tee.price, tee.image_url, len(tee.images)) == (20, "https://x.example/1.png", 2)
    assert (mug.price, mug.stock, mug.variants) == (Decimal("9.5"), None, [])
    assert [products[sku].status for sku in ("tee", "cap", "hat")] == ["active", "inactive", "inactive"]
    assert len(products["cap"].variants) == 2
    assert b"7.77" not in pack(products)


def test_shopify_with_some_columns_changes_only_those(other_shop, imported):
    imported(other_shop, SHOPIFY)
    imported(other_shop, "Handle,Option1 Value,Variant Price\ntee,M,18\nmug,Default Title,8\n")
    products = imported(other_shop, "Handle,Status\ncap,active\n")
    assert offers(products["tee"]) == [("007", "S", 20, 25, 0), ("007", "M", 18, None, None)]
    assert (products["tee"].price, products["mug"].price, products["cap"].status) == (18, 8, "active")


def test_shopifys_newer_headers(other_shop, imported):
    products = imported(
        other_shop,
        "Title,URL handle,Product category,Status,SKU,Option1 name,Option1 value,Price,Compare-at price,"
        "Inventory tracker,Inventory quantity,Continue selling when out of stock\n"
        "Tee,tee,Apparel > Tops,Active,T-S,Size,S,20,30,shopify,4,DENY\n,tee,,,T-M,,M,20,30,shopify,0,CONTINUE\n",
    )
    assert offers(products["tee"]) == [("T-S", "S", 20, 30, 4), ("T-M", "M", 20, 30, None)]
    assert products["tee"].categories == ["Apparel > Tops"]


WOO_HEADER_LINE = """\
ID,Type,SKU,Name,Published,Is featured?,Visibility in catalog,Short description,Description,Date sale price starts,\
Date sale price ends,Tax status,Tax class,In stock?,Stock,Low stock amount,Backorders allowed?,Sold individually?,\
Weight (kg),Length (cm),Width (cm),Height (cm),Allow customer reviews?,Purchase note,Sale price,Regular price,\
Categories,Tags,Shipping class,Images,Download limit,Download expiry days,Parent,Grouped products,Upsells,Cross-sells,\
External URL,Button text,Position,Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Attribute 1 global,\
Meta: _cost"""
WOO_HEADERS = WOO_HEADER_LINE.split(",")
_SIZE = {"Attribute 1 name": "Size", "Attribute 1 visible": "1"}
WOO_ROWS = [
    {"ID": 11, "Type": "variation", "Name": "Tee - S", "Parent": "id:10", "Regular price": "20", "Sale price": "15,50"}
    | {**_SIZE, "Attribute 1 value(s)": "S", "In stock?": 0},
    {"ID": 10, "Type": "variable", "SKU": "TEE", "Name": "Tee", "Categories": r"Men > Tops\, tees, Sale"}
    | {**_SIZE, "Attribute 1 value(s)": "S, M", "Description": r"One\nTwo [vc_row]"},
    {"ID": 12, "Type": "variation", "SKU": "TEE-M", "Parent": "TEE", "Regular price": "21", "Stock": 3}
    | {**_SIZE, "Attribute 1 value(s)": "M"},
    {"ID": 13, "Type": "variation", "Parent": "TEE", "Regular price": "1", "Published": 0},
    {"ID": 18, "Type": "variation", "Name": "Orphan", "Regular price": "1"},
    {"ID": 14, "Type": "simple, virtual", "Name": "Song", "Regular price": "3", "Sale price": "2"}
    | {"Date sale price ends": "2001-01-31 23:59:59", "Meta: _cost": "0.77"},
    {"ID": 15, "Type": "simple", "SKU": "DRAFT", "Name": "Draft", "Published": "'-1"},
    {"ID": 16, "Type": "simple", "SKU": "HID", "Name": "Hid", "Visibility in catalog": "hidden", "Regular price": 9},
    {"ID": 17, "Type": "grouped", "SKU": "SET", "Name": "Set", "Grouped products": "HID, id:14"},
]


@pytest.mark.parametrize("translated", [False, True])
def test_woocommerce_in_any_language(other_shop, imported, translated):
    cyrillic = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстужвьыз")
    headers = [header.lower().translate(cyrillic) if translated else header for header in WOO_HEADERS]
    rows = [[({"Published": 1, "In stock?": 1} | row).get(header, "") for header in WOO_HEADERS] for row in WOO_ROWS]
    products = imported(other_shop, as_csv([headers, *rows]))
    tee = products["TEE"]
    assert offers(tee) == [("", "S", Decimal("15.5"), 20, 0), ("TEE-M", "M", 21, None, 3)]
    assert (tee.name, tee.description, tee.categories) == ("Tee", "One\nTwo", ["Men > Tops, tees", "Sale"])
    assert (products["wc-14"].price, products["wc-14"].list_price, products["SET"].price) == (3, None, 3)
    assert {sku for sku, product in products.items() if product.status == "inactive"} == {"DRAFT", "HID"}
    assert len(products) == 5
    assert b"0.77" not in pack(products)


def test_woocommerce_columns_that_were_moved_are_read_by_name(other_shop, imported):
    headers = [*WOO_HEADERS[:24], "Cost", *WOO_HEADERS[24:]]
    row = {"Type": "simple", "SKU": "A", "Name": "Tea", "Cost": "1", "Regular price": "5"}
    assert imported(other_shop, as_csv([headers, [row.get(header, "") for header in headers]]))["A"].price == 5


def test_woocommerce_written_by_hand(other_shop, imported):
    sheet = "ID,Type,Name,Price,Parent,Attribute 1 name,Attribute 1 value(s)\n1,variable,Tee,,,Size,S\n"
    products = imported(other_shop, sheet + "2,variation,Tee S,10,id:1,Size,S\n")
    assert {sku: offers(product) for sku, product in products.items()} == {"wc-1": [("", "S", 10, None, None)]}


def test_woocommerce_in_vietnamese_with_few_columns(shop, imported):
    sheet = "Loại,Mã sản phẩm,Tên,Đã đăng,Giá khuyến mãi,Giá bán thường\nsimple,A,Áo,1,90000,120000\n"
    product = imported(shop, sheet)["A"]
    assert (product.price, product.list_price, product.categories) == (90000, 120000, [])


MAGENTO = """\
sku,store_view_code,product_type,categories,name,product_online,visibility,price,special_price,base_image,\
additional_attributes,qty,is_in_stock,configurable_variations
H-S,,simple,,Hoodie-S,1,Not Visible Individually,52.000000,40,,"size=S,cost=7.77",100.0000,1,
H-M,,simple,,Hoodie-M,1,Not Visible Individually,54,,,size=M,5,0,
H,,configurable,"Root/Men/Tops\\/Tees,Root",Hoodie,1,"Catalog, Search",,,/h/h.jpg,\
"manufacturer=Fern,material=Wool|Silk,cost=7.77",0,1,"sku=H-S,size=S|sku=H-M,size=M"
H,fr,configurable,,Sweat,,,,,,,,,
BAG,,simple,,Bag,2,"Catalog, Search",10,,,,1,1,
"""


def test_magento(make_shop, imported, load):
    shop = make_shop("fern", language="en", product_url_template="https://fern.example/p/{sku}")
    products = imported(shop, MAGENTO)
    hoodie = products["H"]
    assert offers(hoodie) == [("H-S", "S", 40, 52, 100), ("H-M", "M", 54, None, 0)]
    assert (hoodie.name, hoodie.brand, hoodie.categories) == ("Hoodie", "Fern", ["Men > Tops/Tees"])
    assert hoodie.attributes == {"Material": ["Wool", "Silk"]}
    assert hoodie.image_url == "https://fern.example/media/catalog/product/h/h.jpg"
    assert {sku: product.status for sku, product in products.items()} == {"H": "active", "BAG": "inactive"}
    assert "cost" in load(shop, MAGENTO).ignored_columns


GOOGLE_ITEMS = [
    {"id": "01", "item_group_id": "T", "title": "Tee - Red", "color": "Red", "price": "20.00 USD"}
    | {"sale_price": "15.00 USD", "availability": "in_stock"},
    {"id": "02", "item_group_id": "T", "title": "Tee - Blue", "color": "Blue", "price": "20.00 USD"}
    | {"sale_price": "9.00 USD", "sale_price_effective_date": "2001-01-01T00:00Z/2001-02-01T00:00Z"}
    | {"availability": "out of stock"},
    {"id": "03", "title": '"Big" mug', "price": "5 USD", "color": "White", "google_product_category": "Home > Cups"}
    | {"link": "https://x.example/mug", "cost_of_goods_sold": "0.77 USD"},
]


def google_xml(root, item):
    items = ("".join(f"<g:{tag}>{text}</g:{tag}>" for tag, text in fields.items()) for fields in GOOGLE_ITEMS)
    body = "".join(f"<{item}>{one}<g:shipping><g:price>1 USD</g:price></g:shipping></{item}>" for one in items)
    return f'\n<?xml version="1.0"?><{root} xmlns:g="http://base.google.com/ns/1.0"><title>Shop</title>{body}</{root}>'


def google_tsv():
    headers = list(dict.fromkeys(tag for item in GOOGLE_ITEMS for tag in item))
    return "\n".join("\t".join(row) for row in [headers, *([i.get(h, "") for h in headers] for i in GOOGLE_ITEMS)])


@pytest.mark.parametrize("feed", [google_xml("rss", "item"), google_xml("feed", "entry"), google_tsv()], ids=len)
def test_google(other_shop, imported, feed):
    products = imported(other_shop, feed)
    assert offers(products["T"]) == [("01", "Red", 15, 20, None), ("02", "Blue", 20, None, 0)]
    mug = products["03"]
    assert (products["T"].name, mug.name, mug.price, mug.categories) == ("Tee", '"Big" mug', 5, ["Home > Cups"])
    assert mug.attributes == {"Color": ["White"]}


def test_kiotviet(shop, imported):
    headers = "Loại hàng,Nhóm hàng(3 Cấp),Mã hàng,Tên hàng,Giá bán,Giá vốn,Tồn kho,ĐVT,Thuộc tính,Mã HH Liên quan"
    products = imported(
        shop,
        [
            [*headers.split(","), "Đang kinh doanh"],
            ["Hàng hóa", "Nữ>>Áo", "SP2", "Áo", 120000, 77777, -3, "Cái", "MÀU:Đỏ|SIZE:S", "SP1", 1],
            ["Hàng hóa", "Nữ>>Áo", "SP1", "Áo", 110000, 77777, 2, "Cái", "MÀU:Đỏ|SIZE:XS", "", 1],
            ["Hàng hóa", "Nữ>>Áo", "SP3", "Áo", 10, 77777, 2, "Cái", "MÀU:Đen|SIZE:S", "SP1", 0],
            ["Hàng hóa", "Quần", "SP8", "Quần", 90000, 77777, 1, "", "SIZE:M", "SP7", 1],
            ["Hàng hóa", "Gạo", 1234, "Gạo", 20000, 77777, 0.5, "Kg", "", "", 1],
            ["Dịch vụ", "", "DV", "Gói quà", 5000, 0, 0, "", "", "", 0],
        ],
    )
    assert offers(products["SP1"]) == [("SP2", "Đỏ", "S", 120000, None, 0), ("SP1", "Đỏ", "XS", 110000, None, 2)]
    assert (products["SP1"].categories, offers(products["SP7"])) == (["Nữ > Áo"], [("SP8", "M", 90000, None, 1)])
    assert (products["1234"].stock, products["DV"].stock, products["DV"].status) == (1, None, "inactive")
    assert b"77777" not in pack(products)


def shopee(keys, *rows):
    keys = ["et_title_product_id", "et_title_product_name", *keys.split()]
    return [
        keys,
        ["sales_info", "35b7"],
        ["Mã Sản phẩm", "Tên Sản phẩm", "Giá", "SKU"],
        [],
        ["", "Bắt buộc"],
        ["x"],
        *rows,
    ]


def test_shopees_three_files_join_in_any_order(shop, imported):
    sales = shopee(
        "et_title_variation_name et_title_variation_sku et_title_variation_price et_title_variation_stock",
        ["901", "Váy", "Đỏ,M", "", "150000", "3"],
        ["901", "Váy", "Đỏ,L", "", "160000", "0"],
        ["902", "Nón", "", "", "50000", "7"],
    )
    basic = shopee("et_title_product_description", ["901", "Váy", "Váy xoè"], ["902", "Nón", ""])
    media = shopee(
        "et_title_product_category ps_item_cover_image ps_item_image.1 et_title_variation_1 et_title_variation_2",
        ["901", "Váy", "100104 - Women Clothes/Dresses", "https://x.example/a", "https://x.example/b", "Màu", "Size"],
    )
    products = imported(shop, media, sales, basic)
    dress = products["901"]
    assert offers(dress) == [("", "Đỏ", "M", 150000, None, 3), ("", "Đỏ", "L", 160000, None, 0)]
    assert (dress.description, dress.categories, len(dress.images)) == ("Váy xoè", ["Women Clothes > Dresses"], 2)
    assert (dress.image_url, list(dress.variants[0].options)) == ("https://x.example/a", ["Màu", "Size"])
    assert (products["902"].price, products["902"].stock) == (50000, 7)
    for files in ([sales, basic, media], [sales], [basic], [media]):
        assert imported(shop, *files) == products


def test_a_home_made_sheet(shop, load, catalogue):
    report = load(
        shop,
        "ma_san_pham,TÊN SẢN PHẨM,gia_ban,gia_goc,Giá nhập,Nhà cung cấp,Danh mục,Danh mục con,Trạng thái,Đã bán\n"
        '001,A\u0301o\xa0 thun,3.639.000 ₫,4.000.000,77777,Chị Ba,Nữ,Áo,Đang bán,"1,2k"\n'
        "002,Quần cũ,1,,,,,,,\n002,Quần,Liên hệ,,,,,,Hết hàng,\nTổng cộng,,3.639.001,,,,,,,\n",
    )
    assert (report.errors, report.ignored_columns) == ([], ["Giá nhập", "Nhà cung cấp"])
    assert {warning.row: warning.message[:13] for warning in report.warnings} == {
        3: "Row 4 repeats",
        5: "This looks li",
    }
    shirt, trousers = catalogue(shop).values()
    assert (shirt.sku, shirt.name, shirt.price, shirt.list_price) == ("001", "Áo thun", 3639000, 4000000)
    assert (shirt.categories, shirt.sold) == (["Nữ > Áo"], 1200)
    assert (trousers.name, trousers.price, trousers.stock) == ("Quần", None, 0)


def test_without_a_sku_column_a_new_price_updates_and_does_not_duplicate(shop, imported):
    sheet = 'Tên,Hãng,Size,Giá\nÁo,Mây,S,{0}\nÁo,Mây,M,{0}\nÁo,Gió,"S, M",{0}\n'
    before, after = imported(shop, sheet.format(100)), imported(shop, sheet.format(200))
    assert list(before) == list(after)
    assert [(p.price, len(p.variants), p.attributes) for p in after.values()] == [
        (200, 2, {}),
        (200, 0, {"Size": ["S", "M"]}),
    ]


def test_unknown_json_fields_are_listed_and_left_out(other_shop, load, catalogue):
    report = load(
        other_shop,
        '{"products": [{"id": 5, "title": "Tee", "cost": 7.77, '
        '"variants": [{"sku": "a", "price": "$5", "cost": 7.77}]}]}',
    )
    assert report.ignored_columns == ["cost", "variants.cost"]
    assert offers(catalogue(other_shop)["5"]) == [("a", 5, None, None)]
