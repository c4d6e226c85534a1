from search.query.document import Document, Variant
from search.query.request import SearchRequest
from search.query.tree import MatchAll


def product(id, name, **fields):
    return Document(id, "may", f"SKU-{id}", name, **fields)


def variant(size, colour, price, in_stock=True):
    return Variant(options={"Size": size, "Colour": colour}, price=price, in_stock=in_stock)


CATALOGUE = [
    product(
        1,
        "Áo thun cotton",
        brand="Mây",
        categories=["Áo > Áo thun"],
        price=100,
        sold=1200,
        attributes={"Fabric": ["Cotton"]},
        variants=[variant("M", "Red", 300), variant("L", "Blue", 100), variant("M", "Blue", 200, in_stock=False)],
    ),
    product(
        2,
        "Áo khoác thun dày",
        brand="Mây",
        categories=["Áo > Áo khoác"],
        price=150,
        sold=300,
        variants=[variant("M", "Blue", 150), variant("L", "Red", 400)],
    ),
    product(3, "Quần jean", brand="Gió", categories=["Quần"], price=250.5, metadata={"big": 2**62, "": [None, 0.1]}),
    product(4, "Thun thun thun", description="Giá liên hệ", attributes={"Fabric": ["Cotton", "C++ (50%)"]}),
    product(5, "Áo thin", brand="Gió", price=50, status="inactive"),
]


def ids(reader, query=MatchAll(), **options):  # noqa: B008
    return [hit.document.id for hit in reader.search(SearchRequest(query, **options)).hits]


def scores(reader, query, **options):
    return {hit.document.id: hit.score for hit in reader.search(SearchRequest(query, **options)).hits}
