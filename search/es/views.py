"""The endpoints that search, count, explain and analyse."""

from time import perf_counter
from typing import Annotated, Any, Literal

from msgspec import Meta

from search.dsl.context import Context
from search.dsl.fields import analyser_named, field_of_kind
from search.dsl.options import Illegal, Json, Name, Options, Text, read
from search.dsl.queries import parse_filter, parse_query
from search.dsl.searches import ONE_SHARD, QueryBody, ScoredBody, Search, SearchBody, explanation_json
from search.es.pits import repository_at
from search.es.protocol import SCROLL_REFUSAL, Call, endpoint
from search.text.analysers import Token

READ = ("GET", "POST")

_BODY_PARAMETERS = ("from", "size", "explain", "track_scores", "track_total_hits")
_SOURCE_PARAMETERS = {"_source": "includes", "_source_includes": "includes", "_source_excludes": "excludes"}


class Exactness(Options):
    """There is one copy of the index, its statistics are exact and no answer is cached or partial."""

    search_type: Literal["query_then_fetch", "dfs_query_then_fetch"] = "query_then_fetch"
    preference: Name = ""
    request_cache: bool = False
    allow_partial_search_results: bool = False


class AnalyzeBody(Options):
    text: Annotated[list[Text], Meta(max_length=1)] | Text
    analyzer: Name | None = None
    field: Name | None = None


@endpoint(["GET", "HEAD"])
def about(call: Call) -> Json:
    """Clients call this to learn which protocol the server speaks."""
    return {
        "name": "shelfrank",
        "cluster_name": "shelfrank",
        "version": {"number": "9.0.0", "build_flavor": "default"},
        "tagline": "Shelfrank speaks a part of the Elasticsearch 9 search API",
    }


@endpoint(READ, [*_BODY_PARAMETERS, *_SOURCE_PARAMETERS, "sort", *Exactness.__struct_fields__])
def search(call: Call) -> Json:
    started = perf_counter()
    if "scroll" in call.body:
        raise Illegal(SCROLL_REFUSAL, "scroll")
    body = read("_search", call.body | _as_body(call.parameters) if call.parameters else call.body, SearchBody)
    repository = repository_at(call, body.pit) if body.pit else call.repository()
    answer = Search.parse(Context(repository), body).answer(repository, call.shop.slug)
    if body.pit:
        answer["pit_id"] = body.pit.id
    return {"took": int((perf_counter() - started) * 1000), **answer}


def _as_body(parameters: dict[str, str]) -> Json:
    """URL parameters as the parts of a body that they override."""
    read("parameters", {name: parameters[name] for name in parameters.keys() & Exactness.__struct_fields__}, Exactness)
    literals: dict[str, Any] = {"": True, "true": True, "false": False}
    body = {name: literals.get(value, value) for name, value in parameters.items() if name in _BODY_PARAMETERS}
    if "sort" in parameters:
        keys = (key.partition(":") for key in parameters["sort"].split(","))
        body["sort"] = [{name: order} if order else name for name, _, order in keys]
    source = {
        side: parameters[name].split(",")
        for name, side in _SOURCE_PARAMETERS.items()
        if parameters.get(name, "") not in literals
    }
    if source or "_source" in parameters:
        body["_source"] = parameters.get("_source") != "false" and (source or True)
    return body


@endpoint(READ, ["preference"])
def count(call: Call) -> Json:
    repository = call.repository()
    [total] = repository.count([parse_filter(Context(repository), read("_count", call.body, QueryBody).query)])
    return {"count": total, "_shards": ONE_SHARD}


@endpoint(READ, ["preference"])
def explain(call: Call, sku: str) -> tuple[Json, int]:
    body = read("_explain", call.body, ScoredBody)
    repository = call.repository()
    query = parse_query(Context(repository), body.query)
    about_product = {"_index": call.shop.slug, "_id": sku}
    document = repository.documents([sku]).get(sku)
    if document is None:
        return about_product | {"matched": False}, 404
    matched, explanation = repository.explain(query, document.id, body.similarity)
    return about_product | {"matched": matched, "explanation": explanation_json(explanation)}, 200


@endpoint(READ)
def analyze(call: Call) -> Json:
    body = read("_analyze", call.body, AnalyzeBody)
    text = "".join(body.text)
    field = field_of_kind("_analyze", body.field or "name", "text", "keyword")
    analyser = analyser_named(body.analyzer) if body.analyzer else field.analyser
    tokens = analyser.tokens(text) if analyser else [Token(field.normaliser(text), 0, len(text))]
    return {
        "tokens": [
            {"token": term, "start_offset": start, "end_offset": end, "type": "word", "position": position}
            for position, (term, start, end) in enumerate(tokens)
        ]
    }
