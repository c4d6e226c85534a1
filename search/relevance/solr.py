"""Solr's synonym format: `a, b, c` for equals, `a, b => c, d` for one way, `#` comments and backslash escapes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.utils.translation import gettext as _

from config import limits
from config.errors import Refusal
from search.ranking.config import SynonymSet
from search.relevance.checks import check_count
from search.relevance.files import at_line, list_source
from search.relevance.synonyms import checked_synonym
from search.text.spelling import normalise
from tenants.models import Shop

_TERM = re.compile(r"(?:\\.|[^,])++")
_ARROW = re.compile(r"\\.|(=>)")
_QUOTED_CELL = re.compile(r'(?:^|(?<=,))"([^"]*)"(?=,|$)')  # as a spreadsheet saves one
_ESCAPE = re.compile(r"\\(.)")
_SPECIAL = re.compile(r"[\\,#]|=(?=>)")


def split_terms(text: str) -> tuple[str, ...]:
    return tuple(term for escaped in _TERM.findall(text) if (term := _ESCAPE.sub(r"\1", escaped).strip()))


def join_terms(terms: Iterable[str]) -> str:
    return ", ".join(_SPECIAL.sub(r"\\\g<0>", term) for term in terms)


def read_synonyms(shop: Shop, path: Path) -> list[SynonymSet]:
    source = list_source(shop, path)
    synonyms: list[SynonymSet] = []
    with source.open_text(source.encoding()) as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.strip(",") and not line.startswith("#"):
                with at_line(number):
                    synonyms += map(checked_synonym, _parse(_QUOTED_CELL.sub(r"\1", line)))
                    check_count(len(synonyms), limits.SYNONYM_SETS, "synonyms")
    if not synonyms:
        raise Refusal(_("The file has no synonyms. Write a set on each line, such as: sofa, couch"), "file")
    return synonyms


def write_synonyms(synonyms: Iterable[SynonymSet]) -> str:
    # In Solr an arrow replaces the word, so the word is repeated on the right to keep it.
    return "".join(
        f"{join_terms(synonym.terms[:1])} => {join_terms(synonym.terms)}\n"
        if synonym.one_way
        else f"{join_terms(synonym.terms)}\n"
        for synonym in synonyms
    )


def _parse(line: str) -> Iterator[SynonymSet]:
    arrow = next((match for match in _ARROW.finditer(line) if match[1]), None)
    if arrow is None:
        terms = split_terms(line)
        if len(terms) < 2:
            raise Refusal(_("Put commas between the terms, such as: sofa, couch"))
        sets = [SynonymSet(terms)]
    else:
        rest = line[arrow.end() :]
        typed, found = split_terms(line[: arrow.start()]), split_terms(rest)
        if not typed or not found or any(match[1] for match in _ARROW.finditer(rest)):
            raise Refusal(_("Write one arrow with terms on both sides, such as: laptop => macbook"))
        check_count(max(len(typed), len(found)), limits.SYNONYM_TERMS, "terms")
        sets = [SynonymSet((term, *found), one_way=True) for term in typed]
    # "TV, tv" means something to Solr, and nothing where case is already ignored.
    return (synonym for synonym in sets if len(set(map(normalise, synonym.terms))) > 1)
