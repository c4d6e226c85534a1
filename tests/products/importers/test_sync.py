"""A file changes only what it holds, and an error never costs a product."""

import pytest

from products.repository import ProductRepository


@pytest.fixture(autouse=True)
def _stocked(shop):
    sizes = [{"sku": f"T-{size}", "options": {"Size": size}, "price": 100, "stock": 1} for size in "SM"]
    ProductRepository(shop).upsert(
        [
            {"sku": "T", "name": "Tee", "sold": 9, "variants": sizes},
            {"sku": "M", "name": "Mug", "brand": "Mây", "price": 50, "stock": 4},
            {"sku": "C", "name": "Cap", "variants": [{"sku": "C-1", "price": 30}]},
        ]
    )


def sizes(product):
    return [(variant.price, variant.stock) for variant in product.variants]


def test_prices_and_stock_by_product_or_variant_sku(shop, load, catalogue):
    report = load(shop, "SKU,Giá bán,Tồn kho\nT-S,80,\nM,,0\nT-M,,7\nC,35,\n")
    assert (report.errors, report.created, report.updated) == ([], 0, 3)
    tee, mug, cap = catalogue(shop).values()
    assert (sizes(tee), tee.price, tee.stock, tee.sold) == ([(80, 1), (100, 7)], 80, 8, 9)
    assert (mug.brand, mug.price, mug.stock, sizes(cap)) == ("Mây", 50, 0, [(35, None)])


@pytest.mark.parametrize(
    "file",
    [
        "sku,name,stock\nT-M,Tee M,7\n",
        "sku,size,stock\nT,M,7\n",
        "Variant SKU,Qty\nT-M,7\n",
        '{"sku": "T-M", "stock": 7}',
    ],
)
def test_ways_to_address_one_variant(shop, imported, file):
    products = imported(shop, file)
    assert (len(products), products["T"].name, sizes(products["T"])) == (3, "Tee", [(100, 1), (100, 7)])


def test_a_product_and_one_of_its_variants_in_one_file_keep_the_other_variants(shop, imported):
    tee = imported(shop, "sku,name,stock\nT,Shirt,\nT-M,Shirt M,7\n")["T"]
    assert (tee.name, sizes(tee)) == ("Shirt", [(100, 1), (100, 7)])


def test_replace_deletes_nothing_when_a_skipped_row_could_be_any_product(shop, load):
    report = load(shop, '{"sku": "T"}\n{"sku": "M", broken}\n', replace=True, skip_invalid=True)
    assert (report.deleted, ProductRepository(shop).count()) == (0, 3)


def test_a_variant_sku_of_two_products_is_not_guessed(shop, load):
    ProductRepository(shop).upsert([{"sku": "U", "name": "Vest", "variants": [{"sku": "T-S"}]}])
    assert "share the SKU" in load(shop, "sku,stock\nT-S,1\n").errors[0].message


def test_a_products_price_does_not_silently_miss_its_variants(shop, load):
    assert "keep their own prices" in load(shop, "sku,price\nT,1\n").warnings[0].message


def test_skipping_leaves_a_faulty_product_whole_and_replace_spares_it(shop, load, catalogue):
    before = catalogue(shop)
    file = "parent,sku,name,size,price\nT,T-S,Tee,S,1\nT,T-M,Tee,M,oops\n,C-1,,,oops\n,N,New,,5\n"
    report = load(shop, file, replace=True, skip_invalid=True)
    assert (report.created, report.deleted, report.error_count) == (1, 1, 2)
    after = catalogue(shop)
    assert (list(after), after["T"]) == (["T", "C", "N"], before["T"])


def test_a_mapped_column_is_imported_and_a_known_one_can_be_left_out(shop, imported):
    mapping = {"Cỡ ly": "attribute", "Tiền": "price", "brand": ""}
    mug = imported(shop, "sku,Cỡ ly,Tiền,Brand\nM,Lớn,60,Gió\n", mapping=mapping)["M"]
    assert (mug.attributes, mug.price, mug.brand) == ({"Cỡ ly": ["Lớn"]}, 60, "Mây")
