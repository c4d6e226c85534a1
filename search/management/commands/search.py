from argparse import ArgumentParser
from typing import Any, get_args

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize
from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from config.api import encode_json
from products import outbox
from products.management.shops import named_shop
from search.backends.contract import IndexUnusable
from search.indexing.drain import drain, repair
from search.query.explanation import Explanation
from search.shopper.search import search
from search.shopper.types import SearchPage, SearchParams, Sort
from search.shopper.wire import page_json
from tenants.models import Shop

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


class Command(BaseCommand):
    help = "Searches a shop."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("words", nargs="*")
        parser.add_argument("--explain", action="store_true", help="show each score's arithmetic")
        parser.add_argument("--json", action="store_true", help="print what the REST API answers")
        parser.add_argument("--ranking", choices=["default", "classic"], default="default")
        parser.add_argument("--sort", choices=get_args(Sort), default="relevance")

    def handle(self, *, slug: str, words: list[str], json: bool, **options: Any) -> None:
        shop = named_shop(slug)
        text = " ".join(words).encode(errors="replace").decode()
        params = SearchParams(q=text, explain=options["explain"], ranking=options["ranking"], sort=options["sort"])
        page = _search_without_a_worker(shop, params)
        if json:
            self.stdout.write(encode_json(page_json(shop, page)).decode())
        else:
            _show(Console(file=self.stdout._out), shop, page)


def _search_without_a_worker(shop: Shop, params: SearchParams) -> SearchPage:
    if outbox.pending(shop, 1):
        drain(shop, wait=False)
    try:
        return search(shop, params)
    except IndexUnusable:
        repair(shop)
        return search(shop, params)


def _text(words: str, style: str = "") -> Text:
    """Products' text must reach the terminal as neither markup nor escape codes."""
    return Text(words.translate(_CONTROLS), style)


def _show(console: Console, shop: Shop, page: SearchPage) -> None:
    console.print(_text(f"{page.total:,} product{pluralize(page.total)}", "bold"))
    if price := page.plan.reading.price:
        console.print(_text(f"Read as a price: {price.text}"))
    if page.corrected_query:
        console.print(_text(f"Showing results for: {page.corrected_query}"))
    if page.dropped_words:
        console.print(_text(f"Some lack: {', '.join(page.dropped_words)}"))
    table = Table(box=None)
    for heading, side in (("Score", "right"), ("SKU", "left"), ("Name", "left"), (shop.currency, "right")):
        table.add_column(heading, justify=side, overflow="fold")  # type: ignore[arg-type]
    for hit in page.hits:
        if hit.explanation:
            console.print(_tree(Tree(_text(f"{hit.document.sku}  {hit.document.name}", "bold")), hit.explanation))
        else:
            table.add_row(
                f"{hit.score:.3f}",
                _text(hit.document.sku),
                _text(hit.document.name),
                f"{hit.price:,}" if hit.price else "",
            )
    if table.rows:
        console.print(table)


def _tree(parent: Tree, explanation: Explanation) -> Tree:
    branch = parent.add(_text(f"{explanation.value:.6g}  {explanation.description}"))
    for detail in explanation.details:
        _tree(branch, detail)
    return parent
