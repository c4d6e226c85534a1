"""What each workbench page shows, and what its forms do."""

import json
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from search.admin.plots import tf
from search.admin.vocabulary import SETTINGS
from search.ranking.config import DEFAULT_PROFILES, FacetSetting, Pin, Profile, SynonymSet
from search.relevance.judgements import add_judgements, stored_judgements
from search.relevance.live import live_config
from search.relevance.profiles import publish
from search.relevance.runs import finish_runs
from search.shopper.search import search
from search.shopper.types import SearchParams
from tests.support.merchandising import BAD_PROFILE, HOME, found, judged_catalogue

BASE = "/admin/relevance/harbour/"


@pytest.fixture
def editor(home, member):
    return member(home, "editor")


def text(response):
    return " ".join(unescape(strip_tags(response.content.decode())).split())


def test_why_this_order_shows_the_shoppers_hits_and_how_the_words_were_read(home, editor):
    response = editor.get(BASE, {"q": "readng lamp under $500"})
    assert [row.hit.document.sku for row in response.context["rows"]] == found(home, "readng lamp under $500")
    assert "readngreading corrected" in text(response)
    assert "“under $500” became a price filter." in text(response)
    assert b"<b>with</b>" not in response.content


def test_every_setting_has_plain_words():
    assert SETTINGS.keys() == set(Profile.__struct_fields__)


def test_the_plots_pass_through_the_engines_own_figure(editor):
    for row in editor.get(BASE, {"q": "lamp"}).context["rows"]:
        assert tf(row.plots.figures) == pytest.approx(row.plots.figures["tf"], rel=1e-5)


def test_the_copied_dsl_scores_as_the_page_does(home, editor, api):
    context = editor.get(BASE, {"q": "lamps", "price_max": 200}).context
    hits = api(home).post("/es/harbour/_search", json.loads(context["dsl"])).json()["hits"]["hits"]
    assert len(hits) == 2
    assert {hit["_id"]: hit["_score"] for hit in hits} == pytest.approx(
        {row.hit.document.sku: row.hit.score for row in context["rows"]}, rel=1e-5
    )


def test_numbers_in_drawings_and_inputs_keep_their_point_in_vietnamese(editor):
    for path in ("", "what-if/", "why-not/"):
        page = editor.get(BASE + path, {"q": "lamp", "sku": "DESK"}, headers={"Accept-Language": "vi"}).content.decode()
        assert 'lang="vi"' in page
        assert not re.findall(r'(?:value|cx|cy|width|max|step)="\d+,\d|width: \d+,', page)


def test_a_comparison_adds_up_to_both_scores_and_names_the_gap(home, editor):
    response = editor.get(f"{BASE}why-not/", {"q": "lamp", "sku": "oak de"})
    scores = {hit.document.sku: hit.score for hit in search(home, SearchParams(q="lamp")).hits}
    assert sum(gap.own for gap in response.context["gaps"]) == pytest.approx(scores["DESK"], rel=1e-5)
    assert sum(gap.rival for gap in response.context["gaps"]) == pytest.approx(scores["LAMP/1"], rel=1e-5)
    assert f"position 3 of 3. It is {scores['LAMP/1'] - scores['DESK']:.2f} points short of “Lamp”" in text(response)
    assert (
        editor.get(f"{BASE}why-not/", {"q": "lamp", "sku": "DESK", "rival": "LAMP/2"}).context["rival"].sku == "LAMP/2"
    )


def test_a_name_that_fits_several_products_offers_them(editor):
    candidates = editor.get(f"{BASE}why-not/", {"q": "light", "sku": "lam"}).context["candidates"]
    assert {document.sku for document in candidates} == {"LAMP/1", "LAMP/2", "OLD"}


def test_one_click_hides_unhides_and_pins(home, editor):
    editor.post(f"{BASE}rules/quick/?q=lamp", {"sku": "DESK", "action": "hide"})
    assert "DESK" not in found(home, "lamp")
    editor.post(f"{BASE}why-not/fix/?q=lamp&sku=DESK", {"rule": live_config(home).rules[0].id})
    assert live_config(home).rules == ()
    for sku in ("DESK", "SOFA"):
        editor.post(f"{BASE}why-not/fix/?q=lamp&sku={sku}")
    assert [rule.pins for rule in live_config(home).rules] == [(Pin("SOFA", 1), Pin("DESK", 2))]


def test_what_if_marks_moves_and_leaves_shoppers_alone(home, editor):
    add_judgements(home, {"lamp": {"LAMP/2": 1}})
    preview = editor.get(f"{BASE}what-if/", {"q": "lamp", "sold_weight": 10}).context["preview"]
    assert [(row.hit.document.sku, row.climb) for row in preview.draft.rows[:2]] == [("LAMP/2", 1), ("LAMP/1", -1)]
    assert (preview.live.ndcg, preview.draft.ndcg) == (pytest.approx(0.63093), 1)
    assert found(home, "lamp")[0] == "LAMP/1"


@pytest.mark.parametrize("value", ["nan", "11", "much"])
def test_a_bad_draft_is_explained_and_not_published(home, editor, value):
    assert "Sales: " in text(editor.get(f"{BASE}what-if/", {"sold_weight": value}))
    assert editor.post(f"{BASE}what-if/publish/?sold_weight={value}", {"over": 0}).status_code == 400
    assert live_config(home).profile == DEFAULT_PROFILES["en"]


def test_the_synonym_editor_previews_saves_and_keeps_a_refused_form(home, editor):
    preview = editor.get(f"{BASE}synonyms/preview/", {"terms": "couch, sofa"}).context["preview"]
    assert (preview.live.total, preview.draft.total, found(home, "couch")) == (0, 1, [])
    refused = editor.post(f"{BASE}synonyms/", {"terms": "couch"})
    assert (refused.status_code, refused.context["form"]["terms"]) == (400, "couch")
    [row] = editor.post(f"{BASE}synonyms/", {"terms": "ghế, sofa"}, follow=True).context["rows"]
    assert [len(editor.get(f"{BASE}synonyms/", {"find": word}).context["rows"]) for word in ("GHE", "oak")] == [1, 0]
    editor.post(f"{BASE}synonyms/{row.pk}/", {"terms": "couch, sofa", "one_way": "on"})
    assert live_config(home).synonyms == (SynonymSet(("couch", "sofa"), True),)
    editor.post(f"{BASE}synonyms/{row.pk}/delete/")
    assert live_config(home).synonyms == ()


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("synonyms", b"couch, sofa\n", b"a, b\nc\n"),
        ("judgements", b'{"query":"lamp","ratings":{"LAMP/1":2}}\n', b"query,sku,grade\nmug,A,x\n"),
    ],
)
def test_lists_are_imported_whole_or_not_at_all(editor, kind, good, bad):
    editor.post(f"{BASE}{kind}/import/", {"file": SimpleUploadedFile("list", good)})
    refused = editor.post(f"{BASE}{kind}/import/", {"file": SimpleUploadedFile("list", bad), "replace": "on"})
    assert (refused.status_code, "Line 2" in text(refused)) == (400, True)
    assert editor.get(f"{BASE}{kind}/export/").content == good


def test_the_rule_editor_previews_and_saves(home, editor):
    form = {
        "query": "lamp",
        "starts_at": "2090-01-01T08:00",
        "sku": ["SOFA", "SHIRT", "GONE", ""],
        "action": ["pins", "pins", "hide", "pins"],
        "position": ["", "1", "", ""],
    }
    context = editor.get(f"{BASE}rules/preview/", form).context
    assert [row.hit.document.sku for row in context["preview"].draft.rows[:2]] == ["SHIRT", "SOFA"]
    assert context["unknown"] == ["GONE"]
    assert editor.post(f"{BASE}rules/new/", form | {"starts_at": "0001-01-01T00:00+14:00"}).status_code == 400
    listed = text(editor.post(f"{BASE}rules/new/", form, follow=True))
    assert "Pin 2 Velvet sofa" in listed and "GONE not in the catalogue Scheduled" in listed
    [rule] = live_config(home).rules
    assert editor.get(f"{BASE}rules/{rule.id}/").context["form"]["starts_at"] == "2090-01-01T08:00:00"


def test_facets_merge_rename_order_and_hide_through_the_next_import(home, editor, stock):
    form = {"source": ["Colour", "SIZE", "Batch", "Kích cỡ"], "label": ["", "Size", "", "size"], "hidden": ["Batch"]}
    editor.post(f"{BASE}facets/", form)
    assert live_config(home).facets[1] == FacetSetting("Size", ("SIZE", "Kích cỡ"))
    stock(home, [*HOME, {"sku": "CAP", "name": "Cap", "attributes": {"SIZE": ["M"]}}])
    shown = editor.get(f"{BASE}facets/").context["shown"]
    assert list(shown) == ["Colour", "Size"]
    assert shown["Size"][0] == {"value": "M", "count": 3}


def test_a_members_grade_replaces_a_generated_one(home, editor):
    add_judgements(home, {"lamp": {"LAMP/1": 1}}, generated=True)
    assert "lamp generated" in text(editor.get(f"{BASE}judgements/"))
    editor.post(f"{BASE}judgements/grade/", {"q": "Lamp ", "sku": "LAMP/1", "grade": 0})
    assert stored_judgements(home) == {"lamp": {"LAMP/1": 0}}
    assert "lamp generated" not in text(editor.get(f"{BASE}judgements/"))
    editor.post(f"{BASE}judgements/delete/", {"q": "lamp"})
    assert stored_judgements(home) == {}


def test_a_tuning_is_started_followed_and_published(home, editor, stock):
    assert editor.post(f"{BASE}tune/").status_code == 400
    products, judgements = judged_catalogue(20)
    stock(home, products)
    add_judgements(home, judgements)
    publish(home, BAD_PROFILE, "ann")
    run = editor.post(f"{BASE}tune/")["Location"]
    assert "Waiting" in text(editor.get(run))
    finish_runs()
    proposal = editor.get(run)
    assert "Tuning found better settings" in text(proposal)
    editor.post(f"{BASE}what-if/publish/?{proposal.context['draft_query']}", {"over": 1})
    assert editor.get(f"{BASE}evaluation/").context["report"].summary.ndcg == 1
