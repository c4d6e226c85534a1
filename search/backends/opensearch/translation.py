"""The query tree in the DSL of our mapping.

OpenSearch fixes k1 and b when an index is made, and cannot be told a term's n. So a term or phrase
yields its frequency, and a script turns that into a score with the request's numbers.
"""

from msgspec.structs import replace

from search.backends.opensearch.mapping import feature_of, norm_of, stored
from search.backends.opensearch.statistics import Statistics
from search.dsl.render import Json, Renderer
from search.query import similarity as formulas
from search.query import tree
from search.query.fields import TEXT_FIELDS
from search.query.request import Similarity
from search.query.tree import Query

# search.query.similarity.tf in Painless, with BM25's k1, b and avgdl folded into base and slope.
_DIMINISHING = "(1 - Math.pow(0.97, f)) / 0.03"
_TF = {
    "bm25": "f / (f + (double) params.base + (double) params.slope * (long) doc[params.dl].value)",
    "count": "f",
    "capped_count": "Math.min(f, 5) + 10",
    "diminishing": _DIMINISHING,
    "tf_idf": _DIMINISHING,
}


class Matcher(Renderer):
    """Renders what is matched and never scored."""

    def field(self, name: str) -> str:
        return stored(name)

    def term(self, query: tree.Term) -> Json:
        return {"term": {stored(query.field): query.term}}

    def phrase(self, query: tree.Phrase) -> Json:
        return {"match_phrase": {stored(query.field): {"query": " ".join(query.terms), "slop": query.slop}}}

    def rank_feature(self, query: tree.RankFeature) -> Json:
        rendered = super().rank_feature(query)
        rendered["rank_feature"]["field"] = feature_of(query.field)
        return rendered

    def decay(self, source: tree.Decay) -> Json:
        # Dates are plain numbers in this mapping, and under its stored name a column is not taken for one.
        return Renderer().decay(replace(source, field=stored(source.field)))


class Scorer(Matcher):
    def __init__(self, statistics: Statistics, similarity: Similarity) -> None:
        self.statistics = statistics
        self.similarity = similarity

    def render(self, query: Query, scored: bool = True) -> Json:
        if scored and isinstance(query, tree.Term | tree.Phrase):
            return self._scored(query)
        return super().render(query, scored)

    def frequency(self, leaf: tree.Term | tree.Phrase) -> Json:
        """Scores the leaf's frequency times `repeats(leaf)`."""
        return super().render(leaf)

    def _scored(self, leaf: tree.Term | tree.Phrase) -> Json:
        name, k1, b = self.similarity.name, self.similarity.k1, self.similarity.b
        model, avgdl = formulas.MODELS[name], self.statistics.average_length[leaf.field]
        weight = leaf.boost * formulas.scale(self.similarity)
        if name in formulas.IDF_FORMULAS:
            weight *= sum(formulas.idf(model, each.matching, each.total) for each in self.statistics.rarities(leaf))
        if leaf.field not in TEXT_FIELDS:
            score = weight * formulas.tf(model, k1, b, f=1, dl=1, avgdl=avgdl)
            return {"constant_score": {"filter": self.frequency(leaf), "boost": score}}
        params = {"weight": weight, "base": k1 * (1 - b), "slope": k1 * b / avgdl, "dl": norm_of(leaf.field)}
        source = f"double f = _score / (int) params.repeats; return (double) params.weight * ({_TF[name]});"
        script = {"source": source, "params": params | {"repeats": repeats(leaf)}}
        return {"script_score": {"query": self.frequency(leaf), "script": script}}


def repeats(leaf: tree.Term | tree.Phrase) -> int:
    """Lucene runs a scripted similarity once for each term of a phrase, and adds the results."""
    return len(leaf.terms) if isinstance(leaf, tree.Phrase) else 1


def condition(query: Query | None) -> Json:
    return Matcher().render(query or tree.MatchAll(), scored=False)
