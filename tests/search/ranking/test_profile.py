"""Whatever moves a score can be set, and has words that explain it."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from search.admin import vocabulary
from search.query.explanation import breakdown
from search.ranking.config import DEFAULT_PROFILES, PROFILE_RANGES, Profile, RankingConfig, Rule, SynonymSet
from search.shopper.search import search
from search.shopper.types import SearchParams
from search.storefront.explain import reasons

FRESH = replace(DEFAULT_PROFILES["en"], freshness_weight=1.0, first_word_weight=0.3)


def test_every_setting_has_a_label_and_a_range():
    assert set(Profile.__struct_fields__) == vocabulary.SETTINGS.keys() == {*PROFILE_RANGES, "similarity"}


def test_every_signal_has_a_label_and_a_sentence(other_shop, stock):
    stock(other_shop, [{"sku": "L-10", "name": "Desk lamp", "sold": 9, "stock": 0}, {"sku": "S", "name": "Sofa"}])
    rules = (Rule(query="desk lamp", boost=("L-10",)),)
    config = RankingConfig(profile=FRESH, synonyms=(SynonymSet(("couch", "sofa")),), rules=rules)
    signals = set()
    for q in "desk lamp", "desk lmap", "couch", "L-10", "lamp sofa":
        for hit in search(other_shop, SearchParams(q=q, explain=True), config).hits:
            signals |= {part.signal for part in breakdown(hit.explanation)}
            assert all(reason.sentence != reason.signal for reason in reasons(hit.explanation))
    assert signals == vocabulary.SIGNALS.keys()


def test_freshness_counts_only_once_it_has_a_weight(other_shop, stock):
    old = (datetime.now(UTC) - timedelta(days=300)).isoformat()
    stock(other_shop, [{"sku": "OLD", "name": "Lamp", "created_at": old, "sold": 5}, {"sku": "NEW", "name": "Lamp"}])
    firsts = [
        search(other_shop, SearchParams(q="lamp"), RankingConfig(profile=profile)).hits[0].document.sku
        for profile in (DEFAULT_PROFILES["en"], FRESH)
    ]
    assert firsts == ["OLD", "NEW"]
