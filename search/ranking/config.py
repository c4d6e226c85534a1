"""Everything that a merchandiser sets about a shop's ranking, as plain data."""

from datetime import datetime
from functools import cached_property
from typing import Literal

from msgspec import Struct

from search.query.request import SimilarityName
from search.ranking.synonyms import Thesaurus
from search.text.analysers import STEMS


class Profile(Struct, frozen=True, kw_only=True):
    name_weight: float = 1.0
    brand_weight: float = 0.6
    category_weight: float = 0.4
    attribute_weight: float = 0.4
    description_weight: float = 0.1
    phrase_weight: float = 0.35  # words that stand together in the name
    exact_weight: float = 0.3  # the word as typed, with its accents and ending
    first_word_weight: float = 0.3  # a name that starts as the query does
    lead_weight: float = 0.0  # words among the name's first few
    last_word_weight: float = 0.3  # the word that ends the name's head, as an English product's type does
    coverage_weight: float = 1.0  # each word that a product has, when not all have them all
    head_weight: float = 0.2  # words in the part of the name that says what the product is
    sold_weight: float = 0.15
    freshness_weight: float = 0.0
    freshness_days: float = 30.0  # the age at which the freshness bonus has halved
    k1: float = 0.6
    b: float = 0.35
    similarity: SimilarityName = "bm25"


# The range that each number may take, in a form or in tuning.
PROFILE_RANGES = {
    "name_weight": (0.0, 10.0),
    "brand_weight": (0.0, 10.0),
    "category_weight": (0.0, 10.0),
    "attribute_weight": (0.0, 10.0),
    "description_weight": (0.0, 10.0),
    "phrase_weight": (0.0, 5.0),
    "exact_weight": (0.0, 5.0),
    "first_word_weight": (0.0, 5.0),
    "lead_weight": (0.0, 5.0),
    "last_word_weight": (0.0, 5.0),
    "coverage_weight": (0.0, 5.0),
    "head_weight": (0.0, 5.0),
    "sold_weight": (0.0, 10.0),
    "freshness_weight": (0.0, 10.0),
    "freshness_days": (1.0, 3650.0),
    "k1": (0.0, 3.0),
    "b": (0.0, 1.0),
}

DEFAULT_PROFILES = {
    "en": Profile(first_word_weight=0.0),
    "vi": Profile(
        first_word_weight=0.9,
        lead_weight=0.4,
        last_word_weight=0.0,
        coverage_weight=0.5,
        exact_weight=0.2,
        k1=0.2,
        b=0.75,
    ),
}


class SynonymSet(Struct, frozen=True):
    """With `one_way`, the first term also finds the others, and they do not find it."""

    terms: tuple[str, ...]
    one_way: bool = False


class Pin(Struct, frozen=True):
    sku: str
    position: int  # from 1


class Rule(Struct, frozen=True, kw_only=True):
    """Applies to a query, or to a category page; with both, to that query within that category."""

    id: int = 0
    query: str = ""
    match: Literal["exact", "contains"] = "exact"
    category: str = ""
    pins: tuple[Pin, ...] = ()
    hide: tuple[str, ...] = ()
    boost: tuple[str, ...] = ()
    bury: tuple[str, ...] = ()
    starts_at: datetime | None = None
    ends_at: datetime | None = None


class FacetSetting(Struct, frozen=True):
    """Shows the attributes named in `sources` as one facet called `label`."""

    label: str
    sources: tuple[str, ...]
    hidden: bool = False


class RankingConfig(Struct, frozen=True, kw_only=True, dict=True):
    """Keep one instance for as long as nothing changes: look-up tables are built on first use."""

    profile: Profile
    version: int = 0  # the profile's; 0 is the language's default
    synonyms: tuple[SynonymSet, ...] = ()
    rules: tuple[Rule, ...] = ()
    facets: tuple[FacetSetting, ...] = ()  # in display order

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus((each.terms, each.one_way) for each in self.synonyms)

    @cached_property
    def rules_by_first_word(self) -> dict[str, list[Rule]]:
        table: dict[str, list[Rule]] = {}
        for rule in self.rules:
            table.setdefault(next(iter(STEMS.terms(rule.query)), ""), []).append(rule)
        return table
