"""`highlight`: the passages of a hit's text fields in which the query's terms occur."""

import html
import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta, Struct

from config import limits
from search.dsl.fields import field_of_kind, text_fields_like
from search.dsl.options import Count, Json, Name, Options, read
from search.query import tree
from search.query.document import Document
from search.query.fields import TEXT_FIELDS, TextField
from search.text.highlight import CLOSE, OPEN, highlight_all

_MARKED = re.compile(f"{re.escape(OPEN)}([^\0]*)")

_Tag = Annotated[str, Meta(max_length=limits.LABEL_CHARACTERS)]
_Tags = Annotated[list[_Tag], Meta(min_length=1, max_length=1)]


class Style(Options, kw_only=True):
    pre_tags: _Tags | _Tag = "<em>"
    post_tags: _Tags | _Tag = "</em>"
    encoder: Literal["default", "html"] = "default"
    fragment_size: Annotated[int, Meta(ge=1, le=2**31 - 1)] = 100
    number_of_fragments: Count = 5  # 0: the whole text
    require_field_match: bool = True


class HighlightOptions(Style, kw_only=True):
    fields: Annotated[dict[Name, Json], Meta(max_length=limits.FACETS)]


class Highlighter(Struct):
    field: TextField
    style: Style
    terms: set[str]
    prefixes: tuple[str, ...]

    def passages(self, documents: list[Document]) -> list[list[str]]:
        """For each document."""
        analyser, texts, terms = self.field.analyser, list(map(self.field.source, documents)), self.terms
        if self.prefixes:
            present = chain.from_iterable(map(analyser.chunk_terms, set(" ".join(texts).split())))
            terms = terms | {term for term in present if term.startswith(self.prefixes)}
        marked = highlight_all(texts, analyser, terms, OPEN, CLOSE, escape=False)
        return [self._best(text) if OPEN in text else [] for text in marked]

    def _best(self, text: str) -> list[str]:
        style, passages = self.style, [text]
        if style.number_of_fragments and len(text) > style.fragment_size:
            passages = re.findall(rf"(?s)\S.{{0,{style.fragment_size - 1}}}\S*", text)
            passages = [passage for passage in passages if OPEN in passage]
        if len(passages) > style.number_of_fragments > 0:
            variety = [len(set(_MARKED.findall(passage.lower()))) for passage in passages]
            best = nlargest(style.number_of_fragments, range(len(passages)), key=variety.__getitem__)
            passages = [passages[at] for at in sorted(best)]
        if style.encoder == "html":
            passages = [html.escape(passage) for passage in passages]
        before, after = "".join(style.pre_tags), "".join(style.post_tags)
        return [passage.replace(OPEN, before).replace(CLOSE, after) for passage in passages]


def parse_highlight(given: Json, query: tree.Query) -> dict[str, Highlighter]:
    fields = read("highlight", given, HighlightOptions).fields
    shared = {option: value for option, value in given.items() if option != "fields"}
    sought = list(_sought(query))
    highlighters = {}
    for pattern, own in fields.items():
        style = read("highlight", shared | own, Style)
        for field in text_fields_like(pattern) or [field_of_kind("highlight", pattern, "text")]:
            wanted = [item for name, *item in sought if name == field.name or not style.require_field_match]
            terms = {term for terms, _ in wanted for term in terms}
            prefixes = tuple(prefix for _, prefixes in wanted for prefix in prefixes)
            if wanted:
                highlighters[field.name] = Highlighter(TEXT_FIELDS[field.name], style, terms, prefixes)
    return highlighters


def _sought(query: tree.Query) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """The field, terms and prefixes of each clause that a hit may have matched."""
    inner: tuple[tree.Query, ...] = ()
    match query:
        case tree.Term():
            yield query.field, (query.term,), ()
        case tree.Phrase() | tree.AnyOf():
            yield query.field, query.terms, ()
        case tree.Prefix():
            yield query.field, (), (query.prefix,)
        case tree.Bool():
            inner = query.must + query.should + query.filter
        case tree.DisMax():
            inner = query.queries
        case tree.Constant():
            inner = (query.filter,)
        case tree.FunctionScore():
            inner = (query.query,)
    for clause in inner:
        yield from _sought(clause)
