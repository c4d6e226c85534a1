"""Checks that `ranking=classic` scores as OpenSearch does on the same tokens, and counts the tokens that differ."""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import msgspec

from benchmarks.catalogue import Catalogue, read_queries
from benchmarks.client import BenchmarkError, Call, Json, send
from benchmarks.opensearch import classic_query
from benchmarks.shelfrank import SLUG, Shelfrank
from search.text.analysers import FOLDED, PLAIN, Analyser
from search.text.spelling import normalise

TOLERANCE = 1e-5
_HITS = 250
_BATCH = 500
_BREAK = "endofonetext"  # a word that lets one `_analyze` call take many texts
_TEXTS = ("name", "brand", "description")


def _half_of_pairs(pattern: str) -> Json:
    return {"type": "pattern_replace", "pattern": pattern, "replacement": ""}


# A query has one text for all its fields, so each token travels as "plain|folded" and a field keeps its half.
_INDEX = {
    "settings": {
        "index": {"number_of_replicas": 0, "similarity.default.type": "LegacyBM25", "analyze.max_token_count": 10**7},
        "analysis": {
            "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 10_000}},
            "filter": {"plain": _half_of_pairs(r"\|.*"), "folded": _half_of_pairs(r".*\|")},
            "analyzer": {half: {"tokenizer": "spaces", "filter": [half]} for half in ("plain", "folded")},
        },
    },
    "mappings": {
        "properties": {
            "name": {"type": "text", "analyzer": "plain", "fields": {"folded": {"type": "text", "analyzer": "folded"}}},
            "brand": {"type": "text", "analyzer": "plain"},
            "description": {"type": "text", "analyzer": "plain"},
            "sku": {"type": "keyword", "use_similarity": True},
            "status": {"type": "keyword"},
            "sold": {"type": "long"},
        }
    },
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.parity", description=__doc__)
    parser.add_argument("catalogue", type=Path, help="products as JSON Lines")
    parser.add_argument("queries", type=Path, help="shoppers' queries, one a line")
    parser.add_argument("--opensearch", metavar="URL", required=True, help="a running node")
    parser.add_argument("--size", type=int, default=20_000, help="products to load (default: %(default)s)")
    parser.add_argument("--body", type=Path, help='a search body with "$q" for the words (default: the classic query)')
    options = parser.parse_args()
    queries = read_queries(options.queries)
    template = msgspec.json.decode(options.body.read_bytes())["query"] if options.body else classic_query("$q")
    with TemporaryDirectory(prefix="shelfrank-parity-") as folder, _index(options.opensearch) as index:
        ours = Shelfrank(Path(folder) / "data", "vi")
        ours.load(Catalogue(options.catalogue, options.size))
        # Exported, because an import tidies text: OpenSearch must get what the shop holds.
        products = msgspec.json.Decoder().decode_lines(ours.manage("export_products", SLUG, "-"))
        _load(index, products)
        with ours.serving():
            gaps = {q: _largest_gap(ours, index, template, q) for q in queries}
        _report_tokens(index, products)
    found = [gap for gap in gaps.values() if gap is not None]
    failed = [q for q, gap in gaps.items() if gap and gap > TOLERANCE]
    print(f"\n{len(queries)} queries on {len(products):,} products, {len(found)} with hits; the top {_HITS} of each.")
    print(f"The largest relative difference in a total or a score is {max(found, default=0):.1e}.")
    if failed or not found:
        raise BenchmarkError(f"{len(failed)} queries differ by more than {TOLERANCE}: {failed[:20]}")


@contextmanager
def _index(url: str) -> Iterator[str]:
    index = f"{url.rstrip('/')}/parity-{uuid4().hex}"
    send(Call("PUT", index, _INDEX))
    try:
        yield index
    finally:
        send(Call("DELETE", index))


def _batches(products: list[Json]) -> Iterator[list[Json]]:
    remaining = iter(products)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def _paired_tokens(text: str) -> str:
    return " ".join(f"{token.term}|{FOLDED.term(text[token.start : token.end])}" for token in PLAIN.tokens(text))


def _load(index: str, products: list[Json]) -> None:
    for batch in _batches(products):
        lines = []
        for product in batch:
            texts = {name: _paired_tokens(product.get(name) or "") for name in _TEXTS}
            others = {"sku": normalise(product["sku"]), "status": product["status"], "sold": product["sold"]}
            lines += [{"index": {"_id": product["sku"]}}, texts | others]
        if send(Call("POST", f"{index}/_bulk", msgspec.json.Encoder().encode_lines(lines))).json()["errors"]:
            raise BenchmarkError("OpenSearch rejected a product.")
    send(Call("POST", f"{index}/_refresh"))


def _filled(template: Any, q: str, key: str = "") -> Any:
    """Text to analyse gets our tokens, and a term gets the whole of the words."""
    if isinstance(template, dict):
        return {name: _filled(value, q, name) for name, value in template.items()}
    if isinstance(template, list):
        return [_filled(item, q) for item in template]
    return template if template != "$q" else normalise(q) if key == "value" else _paired_tokens(q)


def _largest_gap(ours: Shelfrank, index: str, template: Json, q: str) -> float | None:
    """Compares the totals, the scores rank by rank, and the score of each of our hits. None if neither has a hit."""
    page = send(ours.search(q, ranking="classic", size=_HITS)).json()
    scores = {hit["sku"]: hit["score"] for hit in page["hits"]}
    body = {"query": _filled(template, q), "size": _HITS, "_source": False, "track_total_hits": True}
    top, same_products = (
        send(Call("POST", f"{index}/_search", body | narrowing)).json()["hits"]
        for narrowing in ({}, {"post_filter": {"ids": {"values": list(scores)}}})
    )
    theirs = {hit["_id"]: hit["_score"] for hit in same_products["hits"]}
    if page["total"] != top["total"]["value"] or theirs.keys() != scores.keys():
        return 1.0
    by_rank = zip(scores.values(), (hit["_score"] for hit in top["hits"]), strict=True)
    pairs = [*by_rank, *((scores[sku], theirs[sku]) for sku in scores)]
    return max((float(abs(our - their) / their) for our, their in pairs), default=None)


def _report_tokens(index: str, products: list[Json]) -> None:
    print("| Field | Texts that differ | Standard tokens that we lack | The commonest of them |\n|---|---|---|---|")
    for field, analyser, filters in (
        *((name, PLAIN, ["lowercase"]) for name in _TEXTS),
        ("name.folded", FOLDED, ["lowercase", "asciifolding"]),
    ):
        texts = differing = tokens = 0
        lacking: Counter[str] = Counter()
        for our, standard in _both_analyses(index, products, field.partition(".")[0], analyser, filters):
            texts, differing, tokens = texts + 1, differing + (our != standard), tokens + len(standard)
            lacking += Counter(standard) - Counter(our) if our != standard else Counter()
        shares = f"{differing / max(texts, 1):.2%} | {lacking.total() / max(tokens, 1):.3%}"
        print(f"| {field} | {shares} | {' '.join(token for token, _ in lacking.most_common(8))} |")


def _both_analyses(
    index: str, products: list[Json], source: str, analyser: Analyser, filters: list[str]
) -> Iterator[tuple[list[str], list[str]]]:
    for batch in _batches([product for product in products if product.get(source)]):
        texts = [product[source] for product in batch]
        body = {"tokenizer": "standard", "filter": filters, "text": f" {_BREAK} ".join(texts)}
        tokens = send(Call("POST", f"{index}/_analyze?filter_path=tokens.token", body)).json().get("tokens", [])
        standard = " ".join(token["token"] for token in tokens).split(_BREAK)
        yield from zip(map(analyser.terms, texts), map(str.split, standard), strict=True)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"Parity was not shown. {error}")
