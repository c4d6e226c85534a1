"""A query tree as Query DSL with the same matches and scores."""

from msgspec.structs import asdict

from search.dsl.fields import DATE_COLUMNS
from search.dsl.options import Json as Json
from search.query import tree
from search.query.request import SearchRequest, Similarity
from search.query.tree import Query


class Renderer:
    """Writes the DSL that /es/ reads. A backend overrides the methods where its mapping differs."""

    def field(self, name: str) -> str:
        return name

    def render(self, query: Query, scored: bool = True) -> Json:
        """`scored` is false in a filter, where only the matches matter."""
        match query:
            case tree.Term():
                return self.term(query)
            case tree.Phrase():
                return self.phrase(query)
            case tree.RankFeature():
                return self.rank_feature(query)
            case tree.Constant():
                return {"constant_score": {"filter": self.render(query.filter, False), "boost": query.score}}
            case tree.Bool():
                return _boosted("bool", self._bool(query, scored), query)
            case tree.DisMax():
                if not query.queries:
                    return {"match_none": {}}
                queries = [self.render(clause, scored) for clause in query.queries]
                return _boosted("dis_max", {"queries": queries, "tie_breaker": query.tie_breaker}, query)
            case tree.FunctionScore():
                return _boosted("function_score", self._function_score(query, scored), query)
        # The DSL scores these 1 and the tree scores them 0.
        clause = self.condition(query)
        return {"bool": {"filter": [clause]}} if scored else clause

    def condition(self, query: Query) -> Json:
        """A node that matches without scoring."""
        match query:
            case tree.MatchAll():
                return {"match_all": {}}
            case tree.AnyOf():
                return {"terms": {self.field(query.field): list(query.terms)}}
            case tree.Prefix():
                return {"prefix": {self.field(query.field): query.prefix}}
            case tree.Range():
                bounds = {
                    "gte" if query.include_low else "gt": query.low,
                    "lte" if query.include_high else "lt": query.high,
                }
                return {"range": {self.field(query.field): _given(bounds)}}
            case tree.Exists():
                return {"exists": {"field": self.field(query.field)}}
            case tree.Ids():
                return {"terms": {self.field("id"): list(query.ids)}}
            case tree.AnyVariant():
                return {"nested": {"path": "variants", "query": self.render(query.query, False)}}
        return {"match_none": {}}

    def term(self, query: tree.Term) -> Json:
        """`rarity` is Shelfrank's own option: Elasticsearch cannot be told a term's n and N."""
        options = {"value": query.term, **_boost(query.boost)}
        if query.rarity:
            options["rarity"] = asdict(query.rarity)
        return {"term": {self.field(query.field): options}}

    def phrase(self, query: tree.Phrase) -> Json:
        # The terms are analysed already, and a stem's stem may differ from it.
        options = {"query": " ".join(query.terms), "analyzer": "whitespace", "slop": query.slop}
        return {"match_phrase": {self.field(query.field): options | _boost(query.boost)}}

    def rank_feature(self, query: tree.RankFeature) -> Json:
        shapes = {
            "saturation": {"pivot": query.pivot},
            "sigmoid": {"pivot": query.pivot, "exponent": query.exponent},
            "log": {"scaling_factor": query.pivot},
            "linear": {},
        }
        options = {"field": self.field(query.field), query.shape: shapes[query.shape]}
        return {"rank_feature": options | _boost(query.boost)}

    def field_value(self, source: tree.FieldValue) -> Json:
        return {"field_value_factor": _given(asdict(source)) | {"field": self.field(source.field)}}

    def decay(self, source: tree.Decay) -> Json:
        curve: Json = {"origin": source.origin, "scale": source.scale, "offset": source.offset}
        if source.field in DATE_COLUMNS:
            curve = {
                "origin": round(source.origin),
                "scale": f"{source.scale:.0f}ms",
                "offset": f"{source.offset:.0f}ms",
            }
        return {source.shape: {self.field(source.field): curve | {"decay": source.decay}}}

    def _bool(self, query: tree.Bool, scored: bool) -> Json:
        clauses = {
            "must": [self.render(clause, scored) for clause in query.must],
            "should": [self.render(clause, scored) for clause in query.should],
            "filter": [self.render(clause, False) for clause in query.filter],
            "must_not": [self.render(clause, False) for clause in query.must_not],
        }
        if query.minimum_should > len(query.should):
            return {"filter": [{"match_none": {}}]}
        if not (query.must or query.filter or query.minimum_should):
            # Without a required clause, the DSL would require one `should`.
            clauses["filter"] = [{"match_all": {}}]
        options: Json = {occurrence: rendered for occurrence, rendered in clauses.items() if rendered}
        if query.minimum_should:
            options["minimum_should_match"] = query.minimum_should
        return options

    def _function_score(self, query: tree.FunctionScore, scored: bool) -> Json:
        functions = [self._function(function) for function in query.functions]
        if query.score_mode == "avg" and len(functions) == 1:
            functions.append({"filter": {"match_none": {}}, "weight": 1})  # the DSL does not average a lone function
        return _given(
            {
                "query": self.render(query.query, scored),
                "functions": functions,
                "score_mode": query.score_mode,
                "boost_mode": query.boost_mode,
                "max_boost": query.max_boost,
            }
        )

    def _function(self, function: tree.Function) -> Json:
        rendered: Json = {"weight": function.weight}
        if function.filter is not None:
            rendered["filter"] = self.render(function.filter, False)
        if isinstance(function.source, tree.FieldValue):
            rendered |= self.field_value(function.source)
        elif function.source:
            rendered |= self.decay(function.source)
        return rendered


def to_dsl(query: Query) -> Json:
    return Renderer().render(query)


def to_body(request: SearchRequest) -> Json:
    """A `_search` body that scores the request's products as the request does."""
    body: Json = {"query": to_dsl(request.query), "size": request.size}
    if request.post_filter is not None:
        body["post_filter"] = Renderer().render(request.post_filter, False)
    if request.similarity != Similarity():
        body["ext"] = {"similarity": asdict(request.similarity)}
    return body


def _given(options: Json) -> Json:
    return {name: value for name, value in options.items() if value is not None}


def _boost(boost: float) -> Json:
    return {} if boost == 1 else {"boost": boost}


def _boosted(kind: str, options: Json, query: tree.Bool | tree.DisMax | tree.FunctionScore) -> Json:
    if query.boost != 1 and _has_functions(query):
        # The DSL hands a boost down to the leaves, past any function on the way; a weight scales the whole.
        return {"function_score": {"query": {kind: options}, "weight": query.boost}}
    return {kind: options | _boost(query.boost)}


def _has_functions(query: Query) -> bool:
    match query:
        case tree.Bool():
            return any(map(_has_functions, query.must + query.should))
        case tree.DisMax():
            return any(map(_has_functions, query.queries))
    return isinstance(query, tree.FunctionScore)
