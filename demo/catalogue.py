"""Invents a shop's products. Only their dates differ from one run to the next."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import product
from random import Random
from typing import Any, TypeAlias

from demo.blueprint import Blueprint, Kind, Option
from demo.pictures import picture_url

Product: TypeAlias = dict[str, Any]
Catalogue: TypeAlias = dict[str, list[Product]]  # by kind

_DRAWS_PER_KIND = 64  # a draw that repeats a name is dropped
_FIRST_NUMBER = 1001


def invent_catalogue(blueprint: Blueprint) -> Catalogue:
    return {code: _Range(blueprint, code, kind).products() for code, kind in blueprint.kinds.items()}


class _Range:
    """The products of one kind."""

    def __init__(self, blueprint: Blueprint, code: str, kind: Kind) -> None:
        self._blueprint, self._code, self._kind = blueprint, code, kind
        self._random = Random(f"{blueprint.name} {code}")

    def products(self) -> list[Product]:
        by_name: dict[str, Product] = {}
        for _ in range(_DRAWS_PER_KIND):
            drawn = self._draw(f"{self._code}-{_FIRST_NUMBER + len(by_name)}")
            by_name.setdefault(drawn["name"], drawn)
        return list(by_name.values())

    def _draw(self, sku: str) -> Product:
        blueprint, kind, random = self._blueprint, self._kind, self._random
        brand = random.choice(blueprint.brands[kind.brands])
        attributes = {name: random.choice(values) for name, values in kind.attributes.items()}
        name = kind.name.format(
            *map(blueprint.in_sentence, attributes.values()),
            brand=brand,
            line=random.choice(blueprint.lines),
            model=f"{self._code[0]}{random.choice('KMRX')}-{random.randrange(10, 99)}0",
        )
        colours = random.sample(blueprint.palettes.get(kind.palette) or list(blueprint.colours), random.randint(1, 3))
        printed = random.choice(["", *kind.prints])
        pictures = {colour: picture_url(kind.drawing, printed, blueprint.colours[colour]) for colour in colours}
        worth = self._worth(brand, attributes)
        markup = random.uniform(1.15, 1.5) if random.random() < 0.3 else None
        days_old = random.uniform(0, 540)
        sold = int(random.lognormvariate(4.5, 1.4) * min(1, days_old / 90))
        sold_out = sold < 100 and random.random() < 0.08
        return {
            "sku": sku,
            "name": name,
            "brand": brand,
            "category": kind.category,
            "description": f"{kind.about} {random.choice(blueprint.promises)}",
            "attributes": {name: [value] for name, value in attributes.items()},
            "sold": sold,
            "created_at": (datetime.now(UTC) - timedelta(days_old)).isoformat(),
            **self._offer(worth, markup, pictures[colours[0]]),
            **(
                {"variants": self._variants(sku, pictures, worth, markup, sold_out)}
                if kind.coloured
                else {"stock": 0 if sold_out else random.randint(5, 300)}
            ),
        }

    def _worth(self, brand: str, attributes: dict[str, str]) -> float:
        brands = self._blueprint.brands[self._kind.brands]
        graded, grades = next(iter(self._kind.attributes.items()))
        dearness = (
            0.6 * grades.index(attributes[graded]) / (len(grades) - 1)
            + 0.25 * brands.index(brand) / (len(brands) - 1)
            + 0.15 * self._random.random()
        )
        low, high = self._kind.prices
        return float(low * (high / low) ** dearness)

    def _variants(
        self, sku: str, pictures: dict[str, str], worth: float, markup: float | None, sold_out: bool
    ) -> list[Any]:
        option = self._blueprint.options.get(self._kind.option, Option("", [""]))
        values = self._random.choice([option.values, option.values[1:], option.values[:-1]]) or option.values
        return [
            {
                "sku": f"{sku}-{number:02}",
                "options": {self._blueprint.colour_option: colour} | ({option.name: value} if value else {}),
                "stock": 0 if sold_out or self._random.random() < 0.04 else self._random.randint(1, 60),
                **self._offer(worth * (1 + step * option.surcharge), markup, pictures[colour]),
            }
            for number, (colour, (step, value)) in enumerate(product(pictures, enumerate(values)), 1)
        ]

    def _offer(self, worth: float, markup: float | None, picture: str) -> dict[str, Any]:
        price = self._price(worth)
        list_price = self._price(worth * (markup or 1))
        return {
            "price": price,
            "list_price": list_price if list_price > price else None,
            "image_url": picture,
        }

    def _price(self, worth: float) -> Decimal:
        step = self._blueprint.price_step
        return round(worth / step) * step - self._blueprint.price_ending
