"""Home-made sheets with English or Vietnamese headers, and JSON in the API's shape.

A header that could mean a cost or a supplier, such as "Giá nhập" or "Vendor", must stay out of this table.
"""

from products.importers.layouts.layout import Layout

COLUMNS = {
    "sku": "sku, product sku, mã sku, sku sản phẩm, mã sản phẩm, mã sp, mã hàng, mã hàng hóa, mã hh, sku code, sku id, "
    "product code, item code, item number, item no, item sku, seller sku, stock code, article number, part number, "
    "product id, id sản phẩm, item id, asin, code, mã, mã số, msp, mã mặt hàng, reference, ref, id, uniq id",
    "parent": "parent sku, parent, parent id, parent code, item group id, "
    "mã sản phẩm cha, mã cha, sku cha, mã hàng cha",
    "variant_sku": "variant sku, variation sku, sku phân loại, mã biến thể, sku biến thể, mã phiên bản, mã phân loại",
    "name": "name, product name, tên sản phẩm, tên sp, tên hàng, tên hàng hóa, tên mặt hàng, product title, title, "
    "item name, item title, tên, tiêu đề, tên hh, tên sách, tên món, sản phẩm, mặt hàng, hàng hóa, product, item",
    "brand": "brand, brand name, product brand, brands, thương hiệu, tên thương hiệu, nhãn hiệu, nhãn hàng, hãng, "
    "hãng sản xuất, hãng sx, manufacturer, nhà sản xuất",
    "description": "description, product description, mô tả, mô tả sản phẩm, mô tả chi tiết, mô tả sp, "
    "long description, full description, item description, body html, desc, details, product details, about product, "
    "chi tiết, chi tiết sản phẩm, thông tin sản phẩm, nội dung, giới thiệu",
    "summary": "short description, summary, mô tả ngắn, tóm tắt",
    "category": "category, categories, category path, category name, product category, danh mục, danh mục sản phẩm, "
    "tên danh mục, main category, category 1, danh mục cấp 1, danh mục chính, nhóm hàng, nhóm sản phẩm, nhóm hàng hóa, "
    "ngành hàng, loại sản phẩm, loại sp, product type, chuyên mục, thể loại, loại hàng, nhóm, loại, department",
    "subcategory": "subcategory, sub category name, danh mục con, danh mục phụ, category 2, danh mục cấp 2",
    "price": "price, giá bán, selling price, giá bán lẻ, giá, current price, final price, giá hiện tại, giá sản phẩm, "
    "giá sp, product price, item price, unit price, đơn giá, đơn giá bán, giá lẻ, giá tiền, variant price, sell price",
    "sale_price": "sale price, giá khuyến mãi, giá khuyến mại, giá km, giá sale, special price, discounted price, "
    "discount price, promo price, offer price, giá ưu đãi, giá sau giảm, giá đã giảm",
    "regular_price": "regular price, retail price, normal price, actual price, giá thường, giá bán thường",
    "list_price": "list price, giá gốc, giá niêm yết, original price, compare at price, variant compare at price, "
    "initial price, old price, was price, giá cũ, giá so sánh, giá thị trường, giá bìa, giá trước giảm, msrp, mrp, rrp",
    "currency": "currency, currency code, price currency, tiền tệ, đơn vị tiền tệ, loại tiền",
    "stock": "stock, stock quantity, stock qty, tồn kho, số lượng tồn, số lượng tồn kho, sl tồn, tồn, inventory, "
    "inventory quantity, variant inventory qty, quantity, qty, số lượng, sl, quantity in stock, units in stock, "
    "stock level, stock count, on hand, qty on hand, quantity available, available quantity, kho hàng",
    "in_stock": "in stock, availability, stock status, is in stock, available, còn hàng, tình trạng kho, "
    "tình trạng hàng, tình trạng",
    "status": "status, product status, trạng thái, active, is active, enabled, đang kinh doanh",
    "published": "published, visible, hiển thị",
    "sold": "sold, đã bán, số lượng đã bán, số lượng bán, sl đã bán, lượt bán, lượt mua, quantity sold, units sold, "
    "sold count, sold quantity, historical sold",
    "barcode": "barcode, mã vạch, gtin, ean, upc, ean13, isbn, variant barcode",
    "url": "url, product url, link, product link, link sản phẩm, url sản phẩm, link sp, đường dẫn, liên kết, permalink",
    "image_url": "image url, image link, main image, image, img url, img link, img, image src, product image, photo, "
    "picture, thumbnail, thumbnail url, ảnh đại diện, ảnh chính, ảnh bìa, hình ảnh, link ảnh, link hình ảnh, url ảnh, "
    "url hình ảnh, link hình, ảnh, hình, ảnh sản phẩm, hình ảnh sản phẩm",
    "images": "images, image urls, images url, additional images, gallery, photos, ảnh phụ, thư viện ảnh",
    "tags": "tags, tag, keywords, từ khóa",
    "option": "size, kích cỡ, cỡ, kích thước, color, colour, màu sắc, màu, variant, variant name, variation, "
    "phân loại hàng, tên phân loại, biến thể, phiên bản, tên phiên bản",
    "attribute": "material, chất liệu, xuất xứ, origin, country of origin, gender, giới tính, author, tác giả",
    "options": "options, thuộc tính",
    "attributes": "attributes",
    "variants": "variants",
    "metadata": "metadata",
    "created_at": "created at, date created, date added, ngày tạo, thời gian tạo",
    "updated_at": "updated at",
}

PATTERNS = {
    r"(?:image|img|photo|anh|hinhanh|linkanh)(?:url)?[0-9]{1,2}": "images",
    r"(?:category|danhmuccap)[3-5]": "subcategory",
    r"(?:option|attribute)([0-9])name|(?:ten)?thuoctinh([0-9])": r"option_name:\1\2",
    r"(?:option|attribute)([0-9])value|giatrithuoctinh([0-9])": r"option_value:\1\2",
}

PLAIN = Layout("plain", (), COLUMNS, PATTERNS)
