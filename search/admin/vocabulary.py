"""The ranking's settings and signals, in a merchandiser's words."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from search.ranking.config import Profile
from search.relevance.profiles import differences

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

GRADES = {0: _("Wrong"), 1: _("Related"), 2: _("Good"), 3: _("Perfect")}

ACTIONS = {"pins": _("Pin"), "boost": _("Boost"), "bury": _("Bury"), "hide": _("Hide")}

ALTERNATIVES = {
    "synonym": _("synonym"),
    "spelling": _("close spelling"),
    "typo": _("close spelling"),
    "completion": _("completion"),
    "prefix": _("completion"),
    "code": _("code"),
}

SIMILARITIES = {
    "bm25": _("BM25: the usual choice"),
    "tf_idf": _("TF-IDF: rare words count more"),
    "diminishing": _("Diminishing: each repeat counts less"),
    "capped_count": _("Capped count: up to five repeats count"),
    "count": _("Count: every repeat counts"),
}

SIGNALS = {
    "text": _("Matching words"),
    "phrase": _("Words together"),
    "exact": _("Exactly as typed"),
    "first_word": _("Start of the name"),
    "head": _("Main part of the name"),
    "coverage": _("Share of the words"),
    "synonym": _("Synonyms"),
    "correction": _("Close spellings"),
    "code": _("Product code"),
    "sold": _("Sales"),
    "freshness": _("Freshness"),
    "stock": _("Out of stock"),
    "rule": _("Rules"),
}

WORDS_IN = {
    "name": _("Words in the name"),
    "brand": _("Words in the brand"),
    "category": _("Words in the category"),
    "attributes": _("Words in the details"),
    "description": _("Words in the description"),
}


class Described(NamedTuple):
    label: "StrOrPromise"
    help: "StrOrPromise" = ""


SETTINGS = {
    "name_weight": Described(WORDS_IN["name"], _("Raise a weight to favour products that have the words there.")),
    "brand_weight": Described(WORDS_IN["brand"]),
    "category_weight": Described(WORDS_IN["category"]),
    "attribute_weight": Described(WORDS_IN["attributes"], _("Colours, sizes, materials and tags.")),
    "description_weight": Described(WORDS_IN["description"], _("Lower it if passing mentions rank too high.")),
    "phrase_weight": Described(SIGNALS["phrase"], _("Favours names with the words side by side, as typed.")),
    "exact_weight": Described(SIGNALS["exact"], _("Favours the same accents and word endings.")),
    "first_word_weight": Described(SIGNALS["first_word"], _("Favours names that begin as the search does.")),
    "lead_weight": Described(_("Early in the name"), _("Favours names with the words among their first few.")),
    "last_word_weight": Described(_("End of the name"), _("Favours “desk lamp” over “lamp shade” for “lamp”.")),
    "coverage_weight": Described(SIGNALS["coverage"], _("When no product has every word, favours those with most.")),
    "head_weight": Described(SIGNALS["head"], _("Favours “lamp” over “shade for a lamp”.")),
    "sold_weight": Described(SIGNALS["sold"], _("Favours best sellers among similar matches.")),
    "freshness_weight": Described(SIGNALS["freshness"], _("Favours new products. 0 turns it off.")),
    "freshness_days": Described(_("Days that a product is new"), _("By this age, half of its bonus is gone.")),
    "k1": Described(_("Repeated words (k1)"), _("At 0, saying a word twice earns nothing more.")),
    "b": Described(_("Short texts (b)"), _("At 0, length is ignored. At 1, long names are held back most.")),
    "similarity": Described(_("Scoring formula"), _("BM25 suits nearly every shop. The others are for comparison.")),
}

MEASURES = {
    "ndcg": Described(_("Quality (NDCG@10)"), _("1 when every search has your best-graded products first.")),
    "mrr": Described(_("First good result (MRR)"), _("1 when it is always on top; 0.5 when it is always second.")),
    "precision": Described(
        _("Relevant results (precision)"), _("The share of the first ten that you graded relevant.")
    ),
    "recall": Described(
        _("Products found (recall)"), _("The share of the relevant products that reach the first ten.")
    ),
    "unjudged": Described(_("Not graded"), _("These count as wrong, so grade them to get truer figures.")),
}


class Change(NamedTuple):
    label: "StrOrPromise"
    before: str
    after: str


def setting(name: str) -> Described:
    return SETTINGS.get(name, Described(name))


def changes(before: Profile, after: Profile) -> list[Change]:
    changed = differences(before, after).items()
    return [Change(setting(name).label, _shown(old), _shown(new)) for name, (old, new) in changed]


def signal_label(signal: str, field: str = "") -> str:
    if signal == "text" and field in WORDS_IN:
        return str(WORDS_IN[field])
    return str(SIGNALS[signal]) if signal in SIGNALS else signal


def _shown(value: float | str) -> str:
    return str(SIMILARITIES[value]).partition(":")[0] if isinstance(value, str) else f"{value:g}"
