"""On every workbench URL: a viewer changes nothing, and an outsider learns nothing."""

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from search.admin.urls import urlpatterns
from search.ranking.config import Rule, SynonymSet
from search.relevance.judgements import add_judgements
from search.relevance.models import Run
from search.relevance.rules import save_rule
from search.relevance.runs import finish_runs, request_run, runs_of
from search.relevance.synonyms import save_synonym
from tenants.scope import across_shops

FORM = {
    "q": "lamp",
    "sku": "LAMP/1",
    "grade": 1,
    "terms": "a, b",
    "query": "a",
    "action": "hide",
    "over": 0,
    "number": 0,
}


@pytest.fixture
def urls(home):
    add_judgements(home, {"lamp": {"LAMP/1": 2}})
    evaluation = request_run(home, Run.Kind.EVALUATION, "ann")
    finish_runs()
    tuning = runs_of(home).create(shop=home, kind=Run.Kind.TUNING, version=0)
    ids = {
        "synonym_id": save_synonym(home, SynonymSet(("couch", "sofa"))).pk,
        "rule_id": save_rule(home, Rule(query="lamp", hide=("DESK",))).pk,
    }

    def of(slug, only_rows=False):
        for pattern in urlpatterns:
            known = ids | {"run_id": (tuning if pattern.name == "tuning-run" else evaluation).pk}
            arguments = {name: known[name] for name in pattern.pattern.converters}
            if arguments or not only_rows:
                yield (
                    reverse(f"workbench:{pattern.name}", kwargs={"slug": slug, **arguments}) + "?q=lamp&sku=LAMP/1&b=1"
                )

    return of


def everything():
    with across_shops():
        return [list(model.objects.values()) for model in apps.get_app_config("relevance").get_models()]


def test_a_viewer_may_look_and_change_nothing(home, member, urls):
    viewer, before = member(home, "viewer"), everything()
    for url in urls(home.slug):
        assert viewer.get(url).status_code in (200, 405), url
        assert viewer.post(url, FORM).status_code == 403, url
    assert everything() == before


def test_another_shops_member_gets_404(home, shop, member, urls):
    outsider, before = member(shop), everything()
    for url in urls(home.slug):
        assert (outsider.get(url).status_code, outsider.post(url, FORM).status_code) == (404, 404), url
    for url in urls(shop.slug, only_rows=True):
        assert {outsider.get(url).status_code, outsider.post(url, FORM).status_code} - {405} == {404}, url
    assert everything() == before


def test_a_stranger_is_sent_to_sign_in(home, urls):
    assert all(Client().get(url)["Location"].startswith("/admin/login/") for url in urls(home.slug))


def test_a_post_needs_the_pages_token(home, member, urls):
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(member(home).user)
    assert {forged.post(url, FORM).status_code for url in urls(home.slug)} == {403}


@pytest.mark.parametrize("junk", ["\0", "9" * 700, "-1"], ids=["nul", "long", "negative"])
def test_junk_is_never_a_server_error(home, member, urls, junk):
    editor = member(home, "editor")
    fields = dict.fromkeys(
        [*FORM, "offset", "page", "find", "editing", "rival", "rule", "position", "starts_at", "k1"], junk
    )
    for url in urls(home.slug):
        assert editor.get(url.partition("?")[0], fields).status_code < 500, url
        assert editor.post(url, fields).status_code < 500, url
