"""Searches for a better profile on half of the judged queries, and puts it to the test on the other half."""

from functools import cache
from itertools import groupby
from statistics import fmean
from time import monotonic
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from config import limits
from config.errors import Refusal
from search.ranking.config import DEFAULT_PROFILES, PROFILE_RANGES, Profile, RankingConfig
from search.relevance import metrics
from search.relevance.evaluation import DEPTH, Comparison, Evaluator, Judgements, Progress, compare, scatter, summarise
from search.relevance.profiles import differences
from search.relevance.statistics import mean_interval, paired_gain
from search.text.analysers import WORDS
from tenants.models import Shop

MINIMUM_QUERIES = 20
TRIALS = 100
SEARCH_SECONDS = 120.0

_SPAN = 5  # each number is tried from a fifth of its default to five times it
_FIRST_LOOK = 100  # queries; a trial is looked at again each time that their number doubles
_TRIFLE = 0.0005  # of NDCG
_GRADED_QUERIES = 10  # fewer with grades that differ cannot show whether grades are random

Verdict = Literal["proposed", "no_gain", "random_grades"]


class Tuning(Struct):
    verdict: Verdict
    profile: Profile  # the best that was found; worth publishing only if proposed
    trials: int
    trained_on: int
    live_ndcg: float  # this and the rest are measured on the queries that were held out
    default_ndcg: float
    held_out: Comparison


def check_enough(queries: int) -> None:
    if queries < MINIMUM_QUERIES:
        message = _("Tuning needs at least %(needed)d judged queries, and there are %(count)d. Grade some more.")
        raise Refusal(message % {"needed": MINIMUM_QUERIES, "count": queries}, "judgements")


def split(judgements: Judgements) -> tuple[Judgements, Judgements]:
    """Training and held-out halves. Spellings of one query stay together, or the test would be of seen queries."""
    words = {query: " ".join(WORDS.terms(query)) for query in judgements}
    shuffled = sorted(judgements, key=lambda query: (scatter(words[query]), words[query], query))
    training: list[str] = []
    held_out: list[str] = []
    for _words, spellings in groupby(shuffled, words.get):
        min(training, held_out, key=len).extend(spellings)
    check_enough(len(judgements) if held_out else 1)
    return (
        {query: judgements[query] for query in training[: limits.TUNING_QUERIES]},
        {query: judgements[query] for query in held_out},
    )


def tune(
    shop: Shop,
    config: RankingConfig,
    judgements: Judgements,
    progress: Progress = lambda share: None,
    trials: int = TRIALS,
    seconds: float = SEARCH_SECONDS,
) -> Tuning:
    training, held_out = split(judgements)
    evaluator, default = Evaluator(shop, config), DEFAULT_PROFILES[shop.language]
    trainer = _Trainer(evaluator, training)
    start = max(config.profile, default, key=lambda profile: fmean(trainer.ndcgs(profile)))
    best, tried = trainer.explore(start, default, trials, seconds, lambda share: progress(0.8 * share))
    # The best of many trials flatters itself, so a doubtful lead is not worth leaving a known profile for.
    if paired_gain(trainer.ndcgs(start), trainer.ndcgs(best)).low <= 0:
        best = start
    best = trainer.undo_idle_changes(best, config.profile, default, lambda share: progress(0.8 + 0.15 * share))

    tested = cache(lambda profile: evaluator.scores(held_out, profile))
    live_ndcg, default_ndcg = (summarise(tested(known)).ndcg for known in (config.profile, default))
    if summarise(tested(best)).ndcg < default_ndcg:
        # What was learnt does not carry over to other queries, so the settings that had to change get their defaults.
        best = replace(best, **{name: getattr(default, name) for name in differences(config.profile, best)})
    comparison = compare(tested(config.profile), tested(best))
    verdict: Verdict = "no_gain"
    if comparison.gain.low > 0:
        verdict = "random_grades" if _grades_look_random(evaluator, held_out, best) else "proposed"
    return Tuning(verdict, best, tried, len(training), live_ndcg, default_ndcg, comparison)


class _Trainer:
    def __init__(self, evaluator: Evaluator, judgements: Judgements) -> None:
        self._evaluator = evaluator
        self._judged = list(judgements.items())
        self._ndcgs: dict[Profile, list[float]] = {}

    def ndcgs(self, profile: Profile, queries: int | None = None) -> list[float]:
        """Of the first `queries` training queries, or of all."""
        known = self._ndcgs.setdefault(profile, [])
        known += [score.ndcg for score in self._evaluator.scores(dict(self._judged[len(known) : queries]), profile)]
        return known[:queries]

    def gain(self, profile: Profile, rival: Profile) -> float:
        """The mean gain in NDCG; estimated from the first queries alone, if they already show a clear loss."""
        queries = _FIRST_LOOK
        while True:
            gain = paired_gain(self.ndcgs(rival, queries), self.ndcgs(profile, queries), confidence=0.8)
            if gain.high < 0 or queries >= len(self._judged):
                return gain.mean
            queries *= 2

    def explore(
        self, best: Profile, default: Profile, trials: int, seconds: float, progress: Progress
    ) -> tuple[Profile, int]:
        import optuna  # slow to import, and web processes never need it

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        ranges = _search_ranges(default)
        space = {name: optuna.distributions.FloatDistribution(*ends, log=True) for name, ends in ranges.items()}
        study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
        study.enqueue_trial({name: getattr(default, name) for name in space})
        started, tried = monotonic(), 0
        while (done := max(tried / trials, (monotonic() - started) / seconds)) < 1:
            progress(done)
            trial = study.ask(dict(space))
            profile = replace(default, **{name: float(f"{value:.2g}") for name, value in trial.params.items()})
            gain = self.gain(profile, best)
            study.tell(trial, fmean(self.ndcgs(best)) + gain)
            best, tried = profile if gain > 0 else best, tried + 1
        return best, tried

    def undo_idle_changes(self, best: Profile, live: Profile, default: Profile, progress: Progress) -> Profile:
        """Leaves a setting as the shop has it, unless the judgements speak for changing it."""
        for done, name in enumerate(Profile.__struct_fields__):
            progress(done / len(Profile.__struct_fields__))
            undone = replace(best, **{name: getattr(live, name)})
            gain = self.gain(undone, best)
            # A default is worth a trifle to keep. The shop's own value may be the fault, so it must earn its place.
            if gain == 0 or gain > (-_TRIFLE if getattr(live, name) == getattr(default, name) else _TRIFLE):
                best = undone
        return best


def _search_ranges(default: Profile) -> dict[str, tuple[float, float]]:
    """A signal that is off by default, such as freshness, is the shop's to turn on."""
    return {
        name: (max(low, usual / _SPAN), min(high, usual * _SPAN))
        for name, (low, high) in PROFILE_RANGES.items()
        if (usual := getattr(default, name)) and not name.startswith("freshness")
    }


def _grades_look_random(evaluator: Evaluator, judgements: Judgements, best: Profile) -> bool:
    """Unjudged products count as 0, so a profile gains just by finding judged ones, even if their grades are noise.

    Grades mean something if `best` suits them better than it would suit the same grades shuffled,
    or if it has moved that way from the live profile.
    """
    graded = {query: grades for query, grades in judgements.items() if len(set(grades.values())) > 1}
    if len(graded) < _GRADED_QUERIES:
        return False
    before, after = (_lead_over_shuffled(evaluator, graded, profile) for profile in (evaluator.live, best))
    return max(mean_interval(after, 0.99).low, paired_gain(before, after, 0.99).low) <= 0


def _lead_over_shuffled(evaluator: Evaluator, judgements: Judgements, profile: Profile) -> list[float]:
    leads = []
    for query, grades in judgements.items():
        skus = evaluator.top_skus(query, profile)
        mean_gain = fmean(metrics.dcg([grade]) for grade in grades.values())
        shuffled = mean_gain * metrics.dcg(sku in grades for sku in skus)
        actual = metrics.dcg(grades.get(sku, 0) for sku in skus)
        leads.append((actual - shuffled) / metrics.ideal_dcg(grades.values(), DEPTH))
    return leads
