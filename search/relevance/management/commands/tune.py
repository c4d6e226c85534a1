from argparse import ArgumentParser
from typing import Any

from django.urls import reverse
from msgspec.structs import asdict

from config.api import encode_json
from config.errors import Refusal
from search.relevance.live import live_config
from search.relevance.management.judged import JudgedCommand, progress_bar
from search.relevance.profiles import differences, draft_query, publish
from search.relevance.tuning import SEARCH_SECONDS, TRIALS, tune

_NOTHING = {
    "no_gain": "Nothing is proposed: the gain could be chance.",
    "random_grades": "Nothing is proposed: the grades look random. Check the judgements.",
}


class Command(JudgedCommand):
    help = "Looks for a better ranking profile on half of the judged queries, and tests it on the other half."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--trials", type=int, default=TRIALS, help="profiles to try (default: %(default)s)")
        parser.add_argument(
            "--seconds", type=float, default=SEARCH_SECONDS, help="stop trying after this long (default: %(default)s)"
        )
        parser.add_argument("--publish", action="store_true", help="publish the profile, if one is proposed")

    def handle(self, **options: Any) -> None:
        for name in ("trials", "seconds"):
            if not options[name] > 0:
                raise Refusal(f"--{name} must be above 0.", name)
        shop, judgements = self.load(options)
        live = live_config(shop)
        with progress_bar("Tuning") as progress:
            result = tune(shop, live, judgements, progress, options["trials"], options["seconds"])
        published = None
        if options["publish"] and result.verdict == "proposed":
            published = publish(shop, result.profile, "the tune command", "Tuning", over=live.version).number
        if options["json"]:
            self.stdout.write(encode_json(asdict(result) | {"published_version": published}).decode())
            return
        summary, gain = result.held_out.summary, result.held_out.gain
        lines = [
            f"Tried {result.trials} profiles on {result.trained_on:,} queries. NDCG@10 on {summary.queries:,} others:",
            f"  live     {result.live_ndcg:.4f}",
            f"  default  {result.default_ndcg:.4f}",
            f"  best     {summary.ndcg:.4f}",
            f"  gain    {gain.mean:+.4f} (95% confidence: {gain.low:+.4f} to {gain.high:+.4f})",
        ]
        if result.verdict == "proposed":
            changed = differences(live.profile, result.profile)
            draft = f"{reverse('workbench:what-if', args=[shop.slug])}?{draft_query(result.profile, live.profile)}"
            lines += ["Proposed:", *(f"  {name}: {old} -> {new}" for name, (old, new) in changed.items())]
            lines.append(f"Published as version {published}." if published else f"Review and publish it at {draft}")
        else:
            lines.append(_NOTHING[result.verdict])
        self.stdout.write("\n".join(lines))
