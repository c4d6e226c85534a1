"""A diagnosis as sentences, each with its fix."""

from itertools import pairwise, takewhile
from typing import NamedTuple

from django.utils.translation import gettext as _

from search.ranking.config import Rule
from search.ranking.reading import Reading, Word
from search.relevance.diagnosis import SCANNED, Diagnosis, Obstacle
from search.shopper.types import SearchParams
from search.text.analysers import PLAIN, STEMS
from tenants.models import Shop

SUGGESTIONS = 12


class Cause(NamedTuple):
    kind: str
    sentence: str
    rule: Rule | None = None
    advice: tuple[str, ...] = ()
    typed: str = ""  # the words that a synonym should start from
    suggestions: tuple[str, ...] = ()  # and those of the product's name that it could lead to


def causes(shop: Shop, params: SearchParams, diagnosis: Diagnosis) -> list[Cause]:
    reading = diagnosis.plan.reading if diagnosis.plan else Reading()
    found = []
    for obstacle in diagnosis.obstacles:
        cause = Cause(obstacle.kind, _sentence(obstacle, params, reading), obstacle.rule)
        if obstacle.words and params.ranking == "default":
            cause = cause._replace(
                advice=tuple(map(_advice, obstacle.words)),
                typed=_first_run(shop, obstacle, reading),
                suggestions=_suggestions(shop, diagnosis.name, params.q),
            )
        found.append(cause)
    return found


def standing(params: SearchParams, diagnosis: Diagnosis, total: int) -> str:
    if diagnosis.position is None:
        sentence = _("It is among the %(total)d results, but below the first %(scanned)d.")
    elif diagnosis.pinned:
        sentence = _("It is shown at position %(position)d of %(total)d, because a rule pins it there.")
    elif params.sort != "relevance":
        sentence = _(
            "It is shown at position %(position)d of %(total)d. The chosen sort sets the order, not the score."
        )
    else:
        sentence = _("It is shown at position %(position)d of %(total)d.")
    return sentence % {"position": diagnosis.position, "total": total, "scanned": SCANNED}


def _sentence(obstacle: Obstacle, params: SearchParams, reading: Reading) -> str:
    if obstacle.rule:
        return _("The rule for “%(name)s” hides it.") % {"name": obstacle.rule.query or obstacle.rule.category}
    if obstacle.filter:
        return _filter_sentence(obstacle.filter, params, reading)
    if obstacle.words:
        words = ", ".join(f"“{word.typed}”" for word in obstacle.words)
        if len(obstacle.words) == 1:
            return _("It lacks the word %(words)s.") % {"words": words}
        return _("It lacks the words %(words)s.") % {"words": words}
    return {
        "unknown": _("This shop has no product with that name or SKU."),
        "inactive": _("It is inactive, so shoppers cannot find it."),
        "not_indexed": _("It is saved but not indexed yet. That takes about a second, or longer during an import."),
        "no_such_variant": _("It meets each filter, but no single variant meets them all."),
        "other_code": _("The search is another product’s SKU or barcode, so only that product is shown."),
        "lacks_words": _("It does not match the words of this search."),
    }[obstacle.kind]


def _filter_sentence(name: str, params: SearchParams, reading: Reading) -> str:
    attribute = name.removeprefix("attr.")
    sentence, values = {
        "brand": (_("The brand filter removes it: its brand is not %(values)s."), params.brands),
        "category": (_("The category filter removes it: it is not in %(values)s."), params.categories),
        "price": (_("The price filter removes it: it has no price in that range."), ()),
        "price_phrase": (
            _("The words %(values)s act as a price filter, and it has no price in that range."),
            (reading.price.text,) if reading.price else (),
        ),
        "in_stock": (_("The stock filter removes it."), ()),
    }.get(
        name, (_("The %(name)s filter removes it: it does not have %(values)s."), params.attributes.get(attribute, ()))
    )
    return sentence % {"name": attribute, "values": ", ".join(f"“{value}”" for value in values)}


def _advice(word: Word) -> str:
    if word.corrected:
        sentence = _("“%(typed)s” was taken for a misspelling of “%(read)s”. A synonym stops that.")
    elif word.products:
        sentence = _(
            "Other products have “%(typed)s” (%(count)d). If it is true of this one, add it to its name or tags."
        )
    else:
        sentence = _("No product has “%(typed)s”, so a synonym is probably the fix.")
    return sentence % {"typed": word.typed, "read": word.spelt, "count": word.products}


def _first_run(shop: Shop, obstacle: Obstacle, reading: Reading) -> str:
    """Lacking words that stand together are probably one name for the thing."""
    start = reading.words.index(obstacle.words[0])
    run = list(takewhile(obstacle.words.__contains__, reading.words[start:]))
    if shop.language == "vi" and len(run) == 1:
        # A syllable alone has other meanings: "quần bò" is jeans, but "bò" is beef.
        run = list(reading.words[max(0, start - 1) :][:2])
    return " ".join(word.typed for word in run)


def _suggestions(shop: Shop, name: str, query: str) -> tuple[str, ...]:
    words, searched = PLAIN.terms(name), set(STEMS.terms(query))
    # Most Vietnamese words are two syllables.
    pairs = [" ".join(pair) for pair in pairwise(words)] if shop.language == "vi" else []
    candidates = dict.fromkeys([*pairs[: SUGGESTIONS // 2], *words])
    return tuple(text for text in candidates if not set(STEMS.terms(text)) <= searched)[:SUGGESTIONS]
