"""Times Shelfrank through each of its doors, beside OpenSearch and Meilisearch, and prints Markdown tables."""

import os
import platform
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from random import randrange
from tempfile import TemporaryDirectory

from benchmarks.bench import LARGE, MEDIUM, Bench
from benchmarks.catalogue import Catalogue, read_queries
from benchmarks.client import BenchmarkError, Call, send
from benchmarks.meilisearch import Meilisearch, start_meilisearch
from benchmarks.opensearch import OpenSearch, start_opensearch
from benchmarks.report import growth
from benchmarks.run import GROUPS, run
from benchmarks.shelfrank import Shelfrank


def main() -> None:
    options = _parser().parse_args()
    if min(options.sizes) < 100:
        raise BenchmarkError("--sizes must be 100 or more.")
    queries = read_queries(options.queries)
    groups = set(options.groups) - set(options.skip)
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(TemporaryDirectory(prefix="shelfrank-benchmark-")))
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(folder.stat().st_mode | 0o001)  # OpenSearch may run as another user
        folder = folder.resolve()
        opensearch = _peer(stack, options.opensearch, start_opensearch, folder / "opensearch")
        meilisearch = _peer(stack, options.meilisearch, start_meilisearch, folder / "meilisearch")
        _introduce(options, opensearch, meilisearch)
        rows, stopped = {}, []
        for size in sorted(set(options.sizes)):
            catalogue = Catalogue(options.catalogue, size)
            bench = Bench(
                catalogue,
                queries,
                Shelfrank(folder / f"{catalogue.name}-{options.language}", options.language),
                OpenSearch(opensearch, catalogue) if opensearch else None,
                Meilisearch(meilisearch, catalogue) if meilisearch and size <= MEDIUM else None,
                options.seconds,
                options.seed,
            )
            for peer in (bench.opensearch, bench.meilisearch):
                if peer and not options.keep:
                    stack.callback(peer.delete)
            rows[size] = run(bench, groups, options.warm_up)
            stopped += [f"{group} at {size:,}" for group in bench.stopped]
    if len(rows) > 1:
        print("\n## Growth\n", *growth(rows), sep="\n")
    if stopped:
        raise BenchmarkError(f"These groups are incomplete: {', '.join(stopped)}.")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("catalogue", type=Path, help="products as JSON Lines")
    add("queries", type=Path, help="shoppers' queries, one a line")
    add("--sizes", type=int, nargs="+", default=[5000, MEDIUM, LARGE], metavar="N", help="default: %(default)s")
    add("--groups", nargs="+", choices=GROUPS, default=GROUPS, metavar="GROUP", help="default: all of %(choices)s")
    add("--skip", nargs="+", choices=GROUPS, default=[], metavar="GROUP", help="groups to leave out")
    add("--opensearch", metavar="URL|PROGRAM", help="a running node, or a distribution's bin/opensearch")
    add("--meilisearch", metavar="URL|PROGRAM", help=f"likewise; used up to {MEDIUM:,} products")
    add("--keep", type=Path, metavar="FOLDER", help="keep the loaded data, and reuse it unless `load` is timed")
    add("--language", choices=["vi", "en"], default="vi", help="the shop's (default: %(default)s)")
    add("--seconds", type=float, default=1.0, help="to time each kind of search (default: %(default)s)")
    add("--warm-up", type=int, default=10_000, metavar="N", help="searches that warm OpenSearch (default: %(default)s)")
    add("--seed", type=int, default=randrange(10**6), help="of the generated searches (default: a new one)")
    return parser


def _peer(
    stack: ExitStack, given: str | None, start: Callable[[Path, Path], AbstractContextManager[str]], folder: Path
) -> str | None:
    if given is None or given.startswith("http://"):
        return given and given.rstrip("/")
    folder.mkdir(exist_ok=True)
    return stack.enter_context(start(Path(given).absolute(), folder))


def _introduce(options: Namespace, opensearch: str | None, meilisearch: str | None) -> None:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    facts = [f"{os.cpu_count()} {platform.machine()} cores", f"{memory:.0f} GB", f"Python {platform.python_version()}"]
    if opensearch:
        facts.append(f"OpenSearch {send(Call('GET', opensearch)).json()['version']['number']}")
    if meilisearch:
        facts.append(f"Meilisearch {send(Call('GET', f'{meilisearch}/version')).json()['pkgVersion']}")
    print(f"# Benchmark\n\n{options.catalogue.name} and {options.queries.name}, seed {options.seed}.")
    print(f"{', '.join(facts)}. Two times in ms are the median and p95; matches are means, ours first.")


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"The benchmark failed. {error}")
