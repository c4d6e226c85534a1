import pytest
from msgspec.structs import replace

from config import memo
from config.errors import Conflict, NotFound, Refusal
from search.ranking.config import DEFAULT_PROFILES, SynonymSet
from search.relevance import live
from search.relevance.live import live_config, profile_at
from search.relevance.profiles import history, publish, roll_back
from search.relevance.synonyms import save_synonym
from tests.support.merchandising import BAD_PROFILE, found


def test_publishing_changes_the_search_and_rolling_back_restores_it(home):
    before = found(home, "lamp")
    publish(home, replace(DEFAULT_PROFILES["en"], sold_weight=10.0), "ann@example.com", "Best sellers first")
    assert found(home, "lamp")[0] == "LAMP/2" != before[0]
    roll_back(home, 0, "bob@example.com")
    assert found(home, "lamp") == before
    assert [(row.number, row.author, row.restores) for row in history(home)] == [
        (1, "ann@example.com", None),
        (2, "bob@example.com", 0),
    ]
    assert profile_at(home, 1).sold_weight == 10


def test_a_warm_config_costs_no_query(shop, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr(memo, "monotonic", lambda: 0.0)
    config = live_config(shop)
    with django_assert_num_queries(0):
        assert live_config(shop) is config


def test_the_config_stays_one_instance_until_something_changes(shop, django_assert_num_queries):
    config = live_config(shop)
    with django_assert_num_queries(1):
        assert live.fresh_config(shop) is config
    save_synonym(shop, SynonymSet(("a", "b")))
    assert live_config(shop).synonyms == (SynonymSet(("a", "b")),)


def test_shops_have_their_own_versions(shop, other_shop):
    publish(shop, BAD_PROFILE, "ann")
    assert (live_config(shop).version, live_config(other_shop).version) == (1, 0)
    with pytest.raises(NotFound):
        roll_back(other_shop, 1, "bob")


def test_a_draft_made_over_an_older_version_is_not_published(shop):
    publish(shop, BAD_PROFILE, "ann", over=0)
    with pytest.raises(Conflict, match="Version 1"):
        publish(shop, replace(BAD_PROFILE, b=1.0), "bob", over=0)
    assert live_config(shop).profile == BAD_PROFILE


@pytest.mark.parametrize("value", [-0.1, 1.1, float("nan")])
def test_a_number_out_of_range_is_refused(shop, value):
    with pytest.raises(Refusal, match="b must be a number from 0 to 1"):
        publish(shop, replace(BAD_PROFILE, b=value), "ann")
    assert history(shop) == []


def test_a_stored_profile_survives_new_and_removed_settings(shop):
    assert live.stored_profile(shop, {"b": 0.1, "gone": 3}) == replace(DEFAULT_PROFILES["vi"], b=0.1)
