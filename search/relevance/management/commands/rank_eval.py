from argparse import ArgumentParser
from typing import Any

from config.api import encode_json
from search.relevance.evaluation import DEPTH, Evaluator
from search.relevance.live import live_config
from search.relevance.management.judged import JudgedCommand, progress_bar


class Command(JudgedCommand):
    help = "Measures a shop's ranking against judgements: NDCG@10, MRR, precision and recall."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--ranking", choices=("default", "classic"), default="default")

    def handle(self, **options: Any) -> None:
        shop, judgements = self.load(options)
        with progress_bar("Searching") as progress:
            summary = Evaluator(shop, live_config(shop), options["ranking"]).report(judgements, None, progress).summary
        if options["json"]:
            self.stdout.write(encode_json(summary).decode())
            return
        self.stdout.write(f"{'Queries':<14}{summary.queries:,}")
        figures = {"NDCG": summary.ndcg, "MRR": summary.mrr, "Precision": summary.precision, "Recall": summary.recall}
        for name, value in figures.items():
            self.stdout.write(f"{f'{name}@{DEPTH}':<14}{value:.4f}")
        self.stdout.write(f"{'Unjudged':<14}{summary.unjudged:.1%} of the hits, which count as grade 0")
