"""Seeded products and nested queries, on whose text our tokens are the standard analyser's."""

from datetime import UTC, datetime, timedelta
from random import Random

VIETNAMESE = "áo thun nam nữ quần jean đỏ do ao cotton"
NEARLY_ALIKE = "mug mugs rug red bed lamp clamp lamps steel steal table cable tablet wooden woolen kettle settle"
WORDS = f"{VIETNAMESE} {NEARLY_ALIKE} oak 500 x2".split()
BRANDS = ["Mây", "Red Oak", "Nam Steel", "Cotton", "Lamp Lamp Co"]
CATEGORIES = ["Áo", "Áo > Áo thun", "Home", "Home > Mugs", "Garden"]
TAGS = ["new", "sale", "gift", "eco"]
COLOURS = ["Red", "Blue", "Green"]
TEXT_FIELDS = ["name", "name.folded", "brand", "description"]
MODIFIERS = ["none", "log", "log1p", "log2p", "ln", "ln1p", "ln2p", "square", "sqrt", "reciprocal"]
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)

_KEYWORD = {"type": "keyword", "use_similarity": True}
MAPPING = {
    "sku": _KEYWORD | {"normalizer": "lower"},
    "name": {"type": "text", "fields": {"folded": {"type": "text", "analyzer": "folded"}, "keyword": _KEYWORD}},
    "brand": {"type": "text", "fields": {"keyword": _KEYWORD}},
    "description": {"type": "text"},
    **dict.fromkeys(("tenantId", "category", "status", "tags"), _KEYWORD),
    "attributes": {"properties": {"Colour": _KEYWORD, "Size": _KEYWORD}},
    "price": {"type": "double"},
    "sold": {"type": "long"},
    "sold_feature": {"type": "rank_feature"},
    "in_stock": {"type": "boolean"},
    "createdAt": {"type": "date"},
    "variants": {
        "type": "nested",
        "properties": {"price": {"type": "double"}, "attributes": {"properties": {"Size": _KEYWORD}}},
    },
}
INDEX = {
    "settings": {
        "number_of_replicas": 0,
        "similarity": {"default": {"type": "LegacyBM25"}},
        "analysis": {
            "analyzer": {"folded": {"tokenizer": "standard", "filter": ["lowercase", "asciifolding"]}},
            "normalizer": {"lower": {"filter": ["lowercase"]}},
        },
    },
    "mappings": {"dynamic": False, "properties": MAPPING},
}


def as_indexed(product, slug):
    """The product as someone would put it into OpenSearch."""
    variants = product.get("variants", [])
    rows = [{"price": row["price"], "attributes": row["options"]} for row in variants]
    return product | {
        "tenantId": slug,
        "in_stock": product.get("stock") != 0,
        "createdAt": product["created_at"],
        "sold_feature": product["sold"] or None,
        "price": min((row["price"] for row in variants), default=product.get("price")),
        "attributes": product.get("attributes", {}) | {"Size": [row["options"]["Size"] for row in variants]},
        "variants": rows or [{"price": product.get("price")}],
    }


class Generator(Random):
    def text(self, least, most):
        return " ".join(self.choices(WORDS, range(len(WORDS) + 2, 2, -1), k=self.randint(least, most)))

    def sometimes(self, chance=0.3, **options):
        return {name: value for name, value in options.items() if self.random() < chance}

    def product(self, number):
        created = FIRST_DAY + timedelta(hours=self.randrange(24 * 400))
        product = {
            "sku": f"Sku-{number}",
            "name": self.text(1, 8).title(),
            "sold": self.choice([0, self.randrange(20), self.randrange(50_000)]),
            "status": self.choice(["active", "active", "inactive"]),
            "created_at": created.isoformat(),
            **self.sometimes(
                0.8,
                description=self.text(1, self.choice([10, 60, 200])),
                category=self.sample(CATEGORIES, self.randint(1, 2)),
                attributes={"Colour": self.sample(COLOURS, self.randint(1, 2))},
            ),
            **self.sometimes(0.4, brand=self.choice(BRANDS), tags=self.sample(TAGS, self.randint(1, 3))),
        }
        if self.random() < 0.2:
            sizes = self.sample("SML", self.randint(1, 3))
            return product | {"variants": [{"options": {"Size": size}, "price": self.price()} for size in sizes]}
        return product | self.sometimes(0.85, price=self.price()) | self.sometimes(stock=0)

    def price(self):
        return self.randint(1, 200) / 2

    def query(self, depth=3):
        leaves = [self.match, self.multi_match, self.multi_match, self.match_phrase, self.term, self.terms, self.range]
        leaves += [self.exists, self.ids, self.prefix, self.fuzzy, self.match_all, self.rank_feature, self.nested]
        compounds = [self.bool, self.bool, self.dis_max, self.constant_score, self.function_score, self.function_score]
        clause = self.choice(compounds if depth and self.random() < 0.65 else leaves)
        return {clause.__name__: clause(depth - 1) if clause in compounds else clause()}

    def queries(self, depth, least, most):
        return [self.query(depth) for _ in range(self.randint(least, most))]

    def boost(self):
        return self.sometimes(boost=self.choice([0.25, 0.7, 2, 3.5, 10]))

    def requirement(self):
        return self.choice([1, 2, -1, "50%", "75%", "-25%", "2<75%", "1<-1 3<50%"])

    def word_options(self):
        return self.sometimes(0.2, operator="and") or self.sometimes(minimum_should_match=self.requirement())

    def fuzziness(self):
        options = self.sometimes(prefix_length=self.randint(1, 2), max_expansions=self.randint(1, 4))
        return {"fuzziness": self.choice(["AUTO", "AUTO", "AUTO:2,5", 0, 1, 2]), **options}

    def misspelt(self):
        word = self.choice(WORDS[1:])  # we would respell "oá"
        at = self.randrange(len(word) - 1)
        return self.choice([word, word[:at] + word[at + 1] + word[at] + word[at + 2 :], word[:at] + "e" + word[at:]])

    def phrase(self):
        # Lucene counts a sloppy phrase that repeats a term in a way of its own.
        distinct = [word for word in WORDS[:14] if word not in ("do", "ao")]
        if self.random() < 0.5:
            return {"query": " ".join(self.sample(distinct, self.randint(2, 3))), "slop": self.randint(1, 6)}
        return {"query": self.text(1, 3)}

    def match(self):
        if self.random() < 0.1:
            field, value = self.field_and_value()
            return {field: {"query": value, **self.boost()}}
        options = {"query": self.text(0, 5).upper(), **self.word_options(), **self.sometimes(zero_terms_query="all")}
        if self.random() < 0.25:
            options |= {"query": f"{self.misspelt()} {self.misspelt()}", **self.fuzziness()}
            options |= self.sometimes(fuzzy_transpositions=False)
        return {self.choice(TEXT_FIELDS): options | self.boost()}

    def multi_match(self):
        kind = self.choice(["best_fields", "most_fields", "cross_fields", "phrase"])
        fields = [name + self.choice(["", "^2", "^0.5"]) for name in self.sample(TEXT_FIELDS, self.randint(1, 4))]
        options = self.phrase() if kind == "phrase" else {"query": self.text(1, 4), **self.word_options()}
        if kind in ("best_fields", "most_fields") and self.random() < 0.15:
            options |= {"query": self.misspelt(), **self.fuzziness()}
        return {"type": kind, "fields": fields, **options, **self.sometimes(tie_breaker=0.3), **self.boost()}

    def match_phrase(self):
        return {self.choice(TEXT_FIELDS): self.phrase() | self.boost()}

    def values(self):
        return {
            "name": self.choice(WORDS),
            "description": self.choice([*WORDS, "Mug"]),
            "sku": f"SKU-{self.randrange(100)}",
            "brand.keyword": self.choice(BRANDS),
            "category": self.choice(CATEGORIES),
            "tags": self.choice(TAGS),
            "status": self.choice(["active", "inactive", "Active"]),
            "sold": self.randrange(20),
            "price": self.price(),
            "in_stock": self.random() < 0.5,
        }

    def field_and_value(self):
        return self.choice(list(self.values().items()))

    def term(self):
        field, value = self.field_and_value()
        return {field: {"value": value, **self.boost()}}

    def terms(self):
        if self.random() < 0.2:
            return {"attributes.Colour": self.sample(COLOURS, 2)}
        # OpenSearch, unlike Elasticsearch, scores `terms` on a boolean as a `term`.
        field = self.choice([field for field in self.values() if field != "in_stock"])
        return {field: [self.values()[field] for _ in range(self.randint(0, 4))], **self.boost()}

    def date(self):
        day = (FIRST_DAY + timedelta(days=self.randrange(400))).date()
        step = self.choice(["", "+1M", "-7d", "+36h", "-1y+50w"]) + self.choice(["", "/d", "/w", "/M", "/h", "/y"])
        return self.choice([f"{day}", f"{day}T05:00:00+07:00", f"{day}||{step}", f"{day}||{step}", "now-900d/d"])

    def range(self):
        field = self.choice(["price", "sold", "createdAt", "createdAt", "category", "sku", "name"])
        values = sorted(self.date() if field == "createdAt" else self.values()[field] for _ in range(2))
        bounds = dict(zip((self.choice(["gt", "gte"]), self.choice(["lt", "lte"])), values, strict=True))
        zone = self.sometimes(time_zone=self.choice(["-03:30", "Europe/Paris"])) if field == "createdAt" else {}
        return {field: (self.sometimes(0.7, **bounds) or bounds) | zone | self.boost()}

    def exists(self):
        fields = ["brand", "brand.keyword", "description", "price", "tags", "attributes.Size", "sold"]
        return {"field": self.choice(fields), **self.boost()}

    def ids(self):
        return {"values": [f"Sku-{self.randrange(400)}" for _ in range(self.randint(1, 60))], **self.boost()}

    def prefix(self):
        field = self.choice(["name", "description", "sku", "category", "brand.keyword"])
        return {field: {"value": self.values()[field][: self.randint(1, 5)], **self.boost()}}

    def fuzzy(self):
        return {self.choice(TEXT_FIELDS): {"value": self.misspelt(), **self.fuzziness(), **self.boost()}}

    def match_all(self):
        return self.boost()

    def rank_feature(self):
        shapes = [{}, {"saturation": {"pivot": 80}}, {"log": {"scaling_factor": 4}}, {"linear": {}}]
        shapes.append({"sigmoid": {"pivot": 7, "exponent": 0.6}})
        return {"field": "sold", **self.choice(shapes), **self.boost()}

    def nested(self):
        size = {"term": {"variants.attributes.Size": self.choice("SML")}}
        price = {"range": {"variants.price": {"lte": self.price()}}}
        query = {"bool": {"filter": price, self.choice(["must", "must_not", "should"]): size}}
        return {"path": "variants", "query": query, "score_mode": "none"}

    def bool(self, depth):
        clauses = {name: self.queries(depth, 1, 2) for name in self.sometimes(0.35, must=1, filter=1, must_not=1)}
        if self.random() < 0.7:
            clauses |= {"should": self.queries(depth, 1, 4), **self.sometimes(minimum_should_match=self.requirement())}
        return clauses | self.boost()

    def dis_max(self, depth):
        return {"queries": self.queries(depth, 1, 3), **self.sometimes(0.6, tie_breaker=0.4), **self.boost()}

    def constant_score(self, depth):
        return {"filter": self.query(depth), **self.boost()}

    def function(self):
        modifier, shape = self.choice(MODIFIERS), self.choice(["gauss", "exp", "linear"])
        # `log` and `reciprocal` need values of at least 1, which three times a price is.
        field, factor = ("price", 3) if modifier in ("log", "ln", "reciprocal") else ("sold", self.choice([1, 0.1]))
        curve = self.sometimes(decay=self.choice([0.1, 0.8]))
        sources = [
            {"weight": self.choice([0.5, 2, 7])},
            {"field_value_factor": {"field": field, "modifier": modifier, "factor": factor, "missing": 5}},
            {"field_value_factor": {"field": field, "modifier": modifier, "factor": factor, "missing": 5}},
            {shape: {"price": {"origin": self.price(), "scale": 40, **curve, **self.sometimes(offset=10)}}},
            {shape: {"createdAt": {"origin": "2024-07-01", "scale": "120d", **curve, **self.sometimes(offset="36h")}}},
        ]
        return self.choice(sources)

    def condition(self):
        clause = self.choice([self.term, self.terms, self.range, self.multi_match, self.nested, self.match_all])
        return {clause.__name__: clause()}

    def function_score(self, depth):
        functions = [
            self.function() | self.sometimes(0.4, filter=self.condition(), weight=3) for _ in range(self.randint(0, 3))
        ]
        return {
            **self.choice([{"functions": functions}] * 3 + [self.function()]),
            **self.sometimes(
                0.85,
                query=self.query(depth),
                score_mode=self.choice(["multiply", "sum", "avg", "first", "max", "min"]),
                boost_mode=self.choice(["multiply", "replace", "sum", "avg", "max", "min"]),
            ),
            **self.sometimes(0.15, max_boost=2.5),
            **self.boost(),
        }

    def sort(self):
        fields = self.sample(["price", "sold", "createdAt", "brand.keyword", "category", "status"], self.randint(1, 2))
        return [{field: self.choice(["asc", "desc"])} for field in [*fields, "sku"]]

    def aggregation(self):
        counted = ["brand.keyword", "category", "tags", "attributes.Colour", "sold", "price", "in_stock"]
        low, high = sorted([self.price(), self.price()])
        ranges = [{"from": high}, {"to": low}, {"from": low, "to": high, "key": "middle"}, {"to": 25_000_000}]
        return self.choice(
            [
                {"terms": {"field": self.choice(counted), "size": self.randint(1, 8)}},
                {"range": {"field": self.choice(["price", "sold"]), "ranges": ranges, **self.sometimes(keyed=True)}},
                {
                    self.choice(["stats", "stats", "min", "max", "avg", "sum"]): {
                        "field": self.choice(["price", "sold"])
                    }
                },
            ]
        )
