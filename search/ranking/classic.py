"""The product query that an Elasticsearch user would write first. It scores as it does there."""

from search.query.tree import Bool, DisMax, FieldValue, Function, FunctionScore, MatchAll, Phrase, Query, Term, either
from search.text.analysers import FOLDED, PLAIN
from search.text.spelling import normalise

_SOLD = (Function(FieldValue("sold", 0.1, "log1p"), signal="sold"),)


def classic_query(text: str) -> Query:
    return FunctionScore(_words(text) if text else MatchAll(), _SOLD, "sum", "sum")


def _words(text: str) -> Query:
    plain, folded = PLAIN.terms(text), FOLDED.terms(text)
    fields = ("name", plain, 3.0), ("name.folded", folded, 1.0), ("brand", plain, 2.0), ("description", plain, 1.0)
    best_field = DisMax(
        tuple([either(*[Term(field, term, boost) for term in terms]) for field, terms, boost in fields])
    )
    phrase: Query = (
        Phrase("name.folded", tuple(folded), 2.0, signal="phrase")
        if len(folded) > 1
        else Term("name.folded", "".join(folded), 2.0, signal="phrase")
    )
    return Bool(must=(best_field,), should=(phrase, Term("sku", normalise(text), 10.0, signal="exact")))
