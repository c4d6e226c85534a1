"""A catalogue of the size asked for, and things to search it for."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from statistics import quantiles

import msgspec

from benchmarks.client import BenchmarkError, Json

FIRST_DAY = datetime(2025, 1, 1, tzinfo=UTC)
ATTRIBUTES = {
    "Colour": ["Black", "White", "Red", "Blue", "Green", "Grey", "Brown", "Pink", "Yellow", "Orange"],
    "Size": ["XS", "S", "M", "L", "XL", "XXL"],
}
_SAMPLED_PRODUCTS = 20_000


class Catalogue:
    """The file's first `size` products; past its end, copies of them with SKUs of their own.

    So that every kind of search has work to do, each product gets a creation date and ATTRIBUTES if it has none.
    """

    def __init__(self, source: Path, size: int) -> None:
        self.source = source
        self.size = size
        with source.open("rb") as file:
            self.name = f"{hashlib.file_digest(file, 'sha256').hexdigest()[:8]}-{size}"
        self.sample = list(islice(self.products(), _SAMPLED_PRODUCTS))

    def products(self) -> Iterator[Json]:
        random = Random(0)
        for product in islice(self._copies(), self.size):
            created = FIRST_DAY + timedelta(minutes=random.randrange(365 * 24 * 60))
            attributes = {name: [random.choice(values)] for name, values in ATTRIBUTES.items()}
            defaults = {"status": "active", "sold": 0, "created_at": created.isoformat()}
            yield defaults | product | {"attributes": attributes | product.get("attributes", {})}

    def write(self, path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(msgspec.json.encode(product) + b"\n" for product in self.products())

    def scattered(self, count: int) -> list[Json]:
        """About `count` products, evenly spread over the catalogue."""
        return list(islice(self.products(), 0, None, max(self.size // count, 1)))[:count]

    def _copies(self) -> Iterator[Json]:
        for copy in range(self.size):
            with self.source.open(encoding="utf-8-sig") as file:
                for product in map(msgspec.json.decode, filter(str.strip, file)):
                    yield product | {"sku": f"{product['sku']}-C{copy}"} if copy else product


class Shopper:
    """Draws words and filters from a catalogue, so that no search needs to be sent twice."""

    def __init__(self, catalogue: Catalogue, seed: str) -> None:
        self.random = Random(seed)
        self._products = catalogue.sample
        self._names = [words for product in self._products if len(words := _words(product["name"])) > 1]
        if not self._names:
            raise BenchmarkError(f"{catalogue.source} has no product with two words in its name.")
        self._common = [word for word, _ in Counter(word for name in self._names for word in name).most_common(40)]
        prices = [float(product.get("price") or 0) for product in self._products]
        self._price_steps = quantiles(prices, n=50)

    def words(self) -> str:
        """Two to four neighbouring words of a product's name."""
        name, count = self.random.choice(self._names), self.random.randint(2, 4)
        start = self.random.randint(0, max(len(name) - count, 0))
        return " ".join(name[start : start + count])

    def word(self) -> str:
        return max(self.words().split(), key=len)

    def common_words(self) -> str:
        return " ".join(self.random.choices(self._common, k=2))

    def many_words(self, count: int) -> str:
        return " ".join(self.random.choice(self.random.choice(self._names))[:6] for _ in range(count))

    def unfinished(self) -> str:
        *before, last = self.words().split()[:3]
        return " ".join([*before, last[: max(len(last) // 2, 2)]])

    def misspelt(self, query: str = "") -> str:
        """With two neighbouring letters of its longest word swapped."""
        query = query or self.words()
        word = max(query.split(), key=len)
        at = self.random.randrange(1, max(len(word) - 1, 2))
        return query.replace(word, word[:at] + word[at : at + 2][::-1] + word[at + 2 :], 1)

    def sku(self) -> str:
        return str(self.random.choice(self._products)["sku"])

    def label(self, field: str) -> str:
        """Some product's brand or category."""
        value = self.random.choice(self._products).get(field) or "none"
        return str(value[0] if isinstance(value, list) else value)

    def attribute(self, name: str) -> str:
        return self.random.choice(ATTRIBUTES[name])

    def prices(self) -> tuple[float, float]:
        """A range that holds about a fifth of the products."""
        low = self.random.randrange(len(self._price_steps) - 10)
        return round(self._price_steps[low], 2), round(self._price_steps[low + 10], 2)


def read_queries(path: Path) -> list[str]:
    queries = list(dict.fromkeys(filter(None, map(str.strip, path.read_text("utf-8-sig").splitlines()))))
    if len(queries) < 2:
        raise BenchmarkError(f"{path} needs at least two queries, one a line.")
    Random(0).shuffle(queries)
    return queries


def _words(name: str) -> list[str]:
    return [word for word in name.lower().split() if word.isalnum()]
