"""What a shopper sees of a hit: its highlighted name, and the variant and price that fit the search."""

from collections.abc import Sequence

from search.query.document import Document, Variant
from search.query.fields import VARIANT_COLUMNS, row_attributes
from search.query.request import Hit
from search.query.tree import AnyOf, Bool, Exists, MatchAll, Query, Range, Term
from search.ranking.matching import highlight_terms
from search.shopper.planning import all_of
from search.shopper.types import Plan, ProductHit, SearchParams
from search.text.analysers import FOLDED, STEMS, joined_code
from search.text.highlight import highlight_all


def product_hits(hits: Sequence[Hit], plan: Plan, params: SearchParams) -> list[ProductHit]:
    reading, names = plan.reading, [hit.document.name for hit in hits]
    analyser, terms = (
        (FOLDED, set(FOLDED.terms(reading.text))) if params.ranking == "classic" else (STEMS, highlight_terms(reading))
    )
    pinned = {pin.sku for pin in plan.pins}
    products = []
    for hit, name in zip(hits, highlight_all(names, analyser, terms), strict=True):
        document = hit.document
        product = ProductHit(
            document,
            hit.score,
            name,
            document.price,
            document.list_price,
            None,
            document.sku in pinned,
            hit.explanation,
        )
        if document.variants:
            _choose_variant(product, plan, terms, by_price=params.sort.startswith("price"))
        products.append(product)
    return products


def _choose_variant(product: ProductHit, plan: Plan, terms: set[str], by_price: bool) -> None:
    document, condition = product.document, all_of(plan.variant_conditions.values())
    fitting = [
        each for each in document.variants if not condition or _meets(condition, document, each)
    ] or document.variants
    named = _named(fitting, plan.reading.code, terms)
    cheapest = _cheapest(fitting if by_price else named)  # under a price sort, the price shown is the one sorted by
    product.price, product.list_price = cheapest.price, cheapest.list_price
    if len(named) < len(document.variants):
        product.variant = cheapest


def _named(variants: list[Variant], code: str, terms: set[str]) -> list[Variant]:
    """The variants that have the typed code, or else the most option values that were typed."""
    if code and (coded := [each for each in variants if code in (joined_code(each.sku), joined_code(each.barcode))]):
        return coded
    values = {value for each in variants for value in each.options.values()} if terms else ()
    typed = {value for value in values if (own := STEMS.chunk_terms(value)) and terms.issuperset(own)}
    if not typed:
        return variants
    counts = [len(typed.intersection(each.options.values())) for each in variants]
    most = max(counts)
    return [each for each, count in zip(variants, counts, strict=True) if count == most]


def _cheapest(variants: list[Variant]) -> Variant:
    return min(variants, key=lambda variant: (variant.price is None, variant.price, not variant.in_stock))


def _meets(condition: Query, document: Document, variant: Variant) -> bool:
    match condition:
        case Bool():
            return (
                all(_meets(clause, document, variant) for clause in condition.must + condition.filter)
                and not any(_meets(clause, document, variant) for clause in condition.must_not)
                and sum(_meets(clause, document, variant) for clause in condition.should) >= condition.minimum_should
            )
        case AnyOf(terms=wanted):
            return not set(wanted).isdisjoint(row_attributes(document, variant))
        case Term():
            return condition.term in row_attributes(document, variant)
        case Range(low=low, high=high):
            value = VARIANT_COLUMNS[condition.field](variant)
            return (
                value is not None
                and (low is None or value > float(low) or (condition.include_low and value == low))
                and (high is None or value < float(high) or (condition.include_high and value == high))
            )
        case Exists():
            return VARIANT_COLUMNS[condition.field](variant) is not None
    return isinstance(condition, MatchAll)
