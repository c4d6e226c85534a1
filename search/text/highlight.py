"""Marks the words of a text that a query matched. Taking the marks out gives the text back."""

import html
from collections.abc import Collection, Sequence

from search.text.analysers import Analyser
from search.text.openings import chunks_opening_like

# Products never hold NUL, so these cannot be confused with their text.
OPEN, CLOSE, _BETWEEN_TEXTS = "\0(", "\0)", " \0 "


def highlight_all(
    texts: Sequence[str],
    analyser: Analyser,
    terms: Collection[str],
    before: str = "<mark>",
    after: str = "</mark>",
    escape: bool = True,
) -> list[str]:
    """A page is marked in one pass, since its products share most of their words."""
    if not texts:
        return []
    text, wanted = _BETWEEN_TEXTS.join(texts), frozenset(terms)
    pieces, done = list[str](), 0
    for start, end in chunks_opening_like(text, wanted) if wanted else ():
        chunk = text[start:end]
        own = analyser.chunk_terms(chunk)
        if not wanted.isdisjoint(own):
            whole = len(own) == 1 and chunk.isalpha()
            pieces += text[done:start], OPEN + chunk + CLOSE if whole else _marked(chunk, analyser, wanted)
            done = end
    text = "".join([*pieces, text[done:]])
    return (html.escape(text) if escape else text).replace(OPEN, before).replace(CLOSE, after).split(_BETWEEN_TEXTS)


def _marked(chunk: str, analyser: Analyser, wanted: frozenset[str]) -> str:
    pieces, done = list[str](), 0
    for term, start, end in analyser.tokens(chunk):
        if term in wanted:
            pieces += chunk[done:start], OPEN, chunk[start:end], CLOSE
            done = end
    return "".join([*pieces, chunk[done:]]).replace(CLOSE + OPEN, "")  # "500ml" is two words, and gets one mark
