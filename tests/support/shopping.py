"""A small catalogue, and a browser that notices what a shopper's would complain of."""

import re
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).resolve().parents[2] / "node_modules"
MUGS = 130  # a little over five pages
HOSTILE_NAME = "Teapot <b>bold</b> & <img src=x onerror=alert(1)>"

CATALOGUE = [
    *(
        {
            "sku": f"MUG-{number}",
            "name": f"Stoneware mug {number}",
            "brand": ("Alder", "Birch & Co", "Café Noir")[number % 3],
            "category": "Home > Kitchen > Mugs" if number % 2 else "Home > Gifts",
            "price": number + 0.5,
            "sold": number * 10,
        }
        for number in range(1, MUGS + 1)
    ),
    {
        "sku": "SHIRT/1",
        "name": "Linen shirt",
        "brand": "Alder",
        "description": "Woven from washed linen, and cut loose for warm days.",
        "category": "Clothes > Shirts",
        "url": "https://shop.example/linen-shirt",
        "tags": ["summer"],
        "variants": [
            {"options": {"Size": "M", "Colour": "Red"}, "price": 30, "list_price": 40, "stock": 3},
            {"options": {"Size": "L", "Colour": "Red"}, "price": 32, "stock": 0},
            {"options": {"Size": "L", "Colour": "Blue"}, "price": 35, "stock": 3},
        ],
    },
    {"sku": '"><TEAPOT', "name": HOSTILE_NAME, "brand": "<i>Elm</i>", "category": "Home > <u>Tea</u>", "stock": 0},
    {"sku": "HIDDEN", "name": "Withdrawn mug", "brand": "Secret", "category": "Secret", "status": "inactive"},
]


def npm_file(path):
    if not (NODE_MODULES / path).exists():
        pytest.skip(f"node_modules/{path} is missing: run `npm install`")
    return NODE_MODULES / path


def open_shop(server, slug, **settings):
    """An English shop with the catalogue, on a running server. Returns its keys."""
    keys = server.create_shop(slug, "--language", "en", "--currency", "USD", "--owner", f"{slug}@example.com")
    path, key = f"/api/v1/shops/{slug}", keys["admin_key"]
    server.call("PATCH", path, key, json=settings).raise_for_status()
    server.call("POST", f"{path}/products?wait=true", key, json=CATALOGUE).raise_for_status()
    return keys


def watch(context, *origins):
    """Returns a list that collects console errors, exceptions, dialogs and requests to any other origin."""
    problems = []
    context.on("console", lambda message: message.type == "error" and problems.append(message.text))
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    context.route(
        re.compile(f"^(?!({'|'.join(map(re.escape, origins))})/)"),
        lambda route: (problems.append(route.request.url), route.abort()),
    )
    return problems
