"""Marks the words of a text that a query matched. Taking the marks out gives the text back."""

import html
from collections.abc import Callable, Collection, Sequence
from itertools import compress
from operator import not_

from search.text.analysers import Analyser

_BETWEEN_TEXTS = " \0 "  # products never hold NUL


def highlight_all(
    texts: Sequence[str],
    analyser: Analyser,
    terms: Collection[str],
    before: str = "<mark>",
    after: str = "</mark>",
    escape: bool = True,
) -> list[str]:
    """A page is marked in one pass, since its products share most of their words."""
    safe: Callable[[str], str] = html.escape if escape else str
    if not (texts and terms):
        return list(map(safe, texts))
    text = _BETWEEN_TEXTS.join(texts)
    wanted, chunks = frozenset(terms), text.split(" ")
    distinct = set(chunks)
    # Few of the chunks match, so all are tested without running any Python for each.
    matching = compress(distinct, map(not_, map(wanted.isdisjoint, map(analyser.chunk_terms, distinct))))
    marked = {}
    for chunk in matching:
        if chunk.isalpha() and len(analyser.chunk_terms(chunk)) == 1:
            marked[chunk] = before + chunk + after
            continue
        pieces: list[str] = []
        done = 0
        for term, start, end in analyser.tokens(chunk):
            if term in wanted:
                if start == done and pieces:
                    pieces.pop()  # "500ml" is two words, and gets one mark
                else:
                    pieces += safe(chunk[done:start]), before
                pieces += safe(chunk[start:end]), after
                done = end
        marked[chunk] = "".join([*pieces, safe(chunk[done:])])
    whole = safe(text)
    return " ".join(map(marked.get, chunks, chunks if whole == text else whole.split(" "))).split(_BETWEEN_TEXTS)
