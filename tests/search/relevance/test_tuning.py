"""Evaluation and tuning, from the terminal and as the worker's jobs."""

import io
import json
import random

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from config.errors import Conflict, Refusal
from search.ranking.config import DEFAULT_PROFILES
from search.relevance.evaluation import Evaluator
from search.relevance.judgement_files import as_json_lines
from search.relevance.judgements import add_judgements
from search.relevance.live import live_config
from search.relevance.models import Run
from search.relevance.profiles import publish
from search.relevance.runs import ATTEMPTS, finish_runs, outcome, request_run, runs_of
from search.relevance.tuning import split, tune
from tests.support.merchandising import BAD_PROFILE, judged_catalogue

PRODUCTS, JUDGEMENTS = judged_catalogue(40)


@pytest.fixture
def judged(other_shop, stock):
    stock(other_shop, PRODUCTS)
    return other_shop


@pytest.fixture
def command(tmp_path):
    def run(name, shop, judgements, *options):
        path, output = tmp_path / "judgements.jsonl", io.StringIO()
        path.write_bytes(as_json_lines(judgements))
        call_command(name, shop.slug, path, *options, stdout=output)
        return output.getvalue()

    return run


def test_rank_eval_gives_the_figures_worked_by_hand(home, command):
    # "lamp" shows LAMP, LAMP/2 and DESK; "couch" shows nothing.
    judgements = {"lamp": {"LAMP/1": 0, "LAMP/2": 2, "SOFA": 1}, "couch": {"SOFA": 1}}
    assert json.loads(command("rank_eval", home, judgements, "--json")) == pytest.approx(
        {"queries": 2, "ndcg": 0.521296 / 2, "mrr": 1 / 4, "precision": 1 / 6, "recall": 1 / 4, "unjudged": 1 / 3},
        rel=1e-5,
    )
    assert "NDCG@10       0.2606" in command("rank_eval", home, judgements)


def test_rank_eval_measures_the_chosen_ranking(home, command):
    plural = {"lamps": {"LAMP/1": 1}}
    figures = [json.loads(command("rank_eval", home, plural, "--json", "--ranking", r)) for r in ("default", "classic")]
    assert [summary["ndcg"] for summary in figures] == [1, 0]


def test_a_report_lists_what_a_draft_wins_and_loses(home):
    judgements = {"lamp": {"LAMP/2": 1}, "lamps": {"LAMP/1": 1}, "sofa": {"SOFA": 1}, "a " * 200: {"SOFA": 1}}
    draft = (
        Evaluator(home, live_config(home)).report(judgements, replace(DEFAULT_PROFILES["en"], sold_weight=10.0)).draft
    )
    assert ([move.query for move in draft.winners], [move.query for move in draft.losers]) == (["lamp"], ["lamps"])
    assert draft.gain.low < 0 < draft.gain.high


def test_tuning_mends_a_bad_profile_and_leaves_unrelated_settings(judged, command):
    publish(judged, replace(BAD_PROFILE, sold_weight=2.0), "ann")
    assert "Review and publish it at /admin/relevance/harbour/what-if/?" in command(
        "tune", judged, JUDGEMENTS, "--trials=2"
    )
    assert live_config(judged).version == 1
    result = json.loads(command("tune", judged, JUDGEMENTS, "--trials=2", "--publish", "--json"))
    assert result["held_out"]["summary"]["ndcg"] >= result["default_ndcg"] > result["live_ndcg"]
    assert (result["published_version"], live_config(judged).profile.sold_weight) == (2, 2)


def test_tuning_finds_what_no_default_knows(other_shop, stock):
    """In this shop, shoppers mean the category and not the brand, which the default trusts more."""
    for field in ("brand", "category"):
        stock(other_shop, [{"sku": f"{n}-{field}", "name": "part", field: word} for n, word in enumerate(JUDGEMENTS)])
    judgements = {word: {f"{n}-category": 1} for n, word in enumerate(JUDGEMENTS)}
    result = tune(other_shop, live_config(other_shop), judgements, trials=10)
    assert (result.verdict, result.held_out.summary.ndcg) == ("proposed", 1)
    assert result.default_ndcg < 1


def test_what_suits_only_the_training_half_gives_way_to_the_defaults(other_shop, stock):
    for field in ("brand", "category", "description"):
        stock(other_shop, [{"sku": f"{n}-{field}", "name": "part", field: word} for n, word in enumerate(JUDGEMENTS)])
    publish(other_shop, replace(DEFAULT_PROFILES["en"], description_weight=9.0), "ann")
    training, _held_out = split(JUDGEMENTS)
    judgements = {word: {f"{n}-{'category' if word in training else 'brand'}": 1} for n, word in enumerate(JUDGEMENTS)}
    result = tune(other_shop, live_config(other_shop), judgements, trials=10)
    assert (result.verdict, result.profile) == ("proposed", DEFAULT_PROFILES["en"])


@pytest.mark.parametrize("profile", [DEFAULT_PROFILES["en"], BAD_PROFILE], ids=["default", "bad"])
def test_shuffled_grades_propose_nothing(judged, command, profile):
    publish(judged, profile, "ann")
    chance = random.Random(3)
    shuffled = {q: dict(zip(g, chance.sample(list(g.values()), len(g)), strict=True)) for q, g in JUDGEMENTS.items()}
    assert "Nothing is proposed" in command("tune", judged, shuffled, "--trials=8", "--publish")
    assert live_config(judged).version == 1


def test_finding_judged_products_is_no_gain_when_their_grades_are_noise(judged):
    publish(judged, BAD_PROFILE, "ann")
    chance = random.Random(3)
    noise = {q: dict(zip((f"{q}-N0", f"{q}-N1"), chance.sample([1, 2], 2), strict=True)) for q in JUDGEMENTS}
    result = tune(judged, live_config(judged), noise, trials=2)
    assert (result.verdict, result.held_out.gain.low > 0) == ("random_grades", True)


def test_spellings_of_one_query_stay_in_one_half():
    training, held_out = split({f"{word} {ending}": {} for word in JUDGEMENTS for ending in ("đỏ", "do")})
    assert len(training) == len(held_out) == 40
    assert not {query.split()[0] for query in training} & {query.split()[0] for query in held_out}
    with pytest.raises(Refusal, match="at least 20"):
        split({"mug": {}, "cup": {}})


def test_the_worker_finishes_a_run_that_was_cut_off(judged):
    add_judgements(judged, JUDGEMENTS)
    request_run(judged, Run.Kind.EVALUATION, "ann", BAD_PROFILE)
    with pytest.raises(Conflict):
        request_run(judged, Run.Kind.EVALUATION, "ann")
    runs_of(judged).update(status=Run.Status.RUNNING, attempts=1)
    finish_runs()
    report = outcome(runs_of(judged).get(status=Run.Status.DONE))
    assert (report.summary.ndcg, report.draft.lost) == (1, 40)


def test_a_run_that_keeps_killing_the_worker_is_given_up(judged):
    add_judgements(judged, JUDGEMENTS)
    request_run(judged, Run.Kind.TUNING, "ann")
    runs_of(judged).update(status=Run.Status.RUNNING, attempts=ATTEMPTS)
    finish_runs()
    assert "worker stopped" in runs_of(judged).get(status=Run.Status.FAILED).error
