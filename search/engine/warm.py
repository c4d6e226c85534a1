"""Loads every kernel, compiling those that the cache lacks, so that no request waits for one."""

from pathlib import Path
from tempfile import TemporaryDirectory

from search.engine.building import build_segments
from search.engine.manifest import Entry
from search.engine.pruning import WORTHWHILE_MATCHES
from search.engine.segment import Segment, write_segment
from search.engine.snapshot import Snapshot
from search.query.document import Document
from search.query.request import SearchRequest, SortKey, StatsFacet, TermsFacet
from search.query.tree import (
    AnyVariant,
    Constant,
    Exists,
    Function,
    FunctionScore,
    MatchAll,
    Phrase,
    Prefix,
    Term,
    either,
)


def warm_up() -> None:
    [parts] = build_segments(Document(id, "shop", "sku", "warm up", price=1) for id in range(WORTHWHILE_MATCHES))
    with TemporaryDirectory() as folder:
        path = Path(folder, "segment")
        file = write_segment(path, path.name, parts)
        segment = Segment(path, file)
    snapshot = Snapshot("", [Entry.of(file, segment).opened(segment)])
    query = either(
        Term("name", "warm"), Phrase("name", ("warm", "up")), Prefix("name", "w"), AnyVariant(Exists("variants.price"))
    )
    sort = SortKey("price"), SortKey("sku"), SortKey("variants.price")
    snapshot.search(
        SearchRequest(query, sort=sort, facets=(TermsFacet(field="sku"), StatsFacet(field="price")), explain=True)
    )
    for scored in Constant(MatchAll()), FunctionScore(query, (Function(),), "sum", "sum"):
        snapshot.search(SearchRequest(scored, size=1, after=(0.0, 1)))
    snapshot.terms_near("name", "worm", 1, MatchAll())
