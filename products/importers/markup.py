"""HTML -> clean text. Text that merely contains < or & is left alone."""

import html
import re

import nh3
from django.utils.translation import gettext

from config.errors import Refusal

_BLOCKS = (
    "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|tr|table|caption|blockquote|pre|center|section|article|header|footer|"
    "figure|figcaption|details|summary"
)
_INLINE = "a|b|i|u|em|strong|span|font|img|sub|sup|small|meta|td|th|script|style|iframe|video|svg|html|body"
_TAG = re.compile(rf"</?(?:{_BLOCKS}|{_INLINE})(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>|</[a-z][\w:-]*>|<!--", re.IGNORECASE)
_BOUNDARY = re.compile(rf"(?=</?(?:{_BLOCKS})[\s/>])", re.IGNORECASE)
_CELL = re.compile(r"(?=<t[dh][\s>])", re.IGNORECASE)
# Without its semicolon, the "&reg" of "black&regular" would count.
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# An HTML parser's time grows with the square of the nesting.
_MOST_TAGS = 20_000


def plain_text(text: str) -> str:
    # Feeds often escape their HTML once more than they should.
    for _ in range(2):
        if "<" in text and _TAG.search(text):
            text = _without_tags(text)
        elif "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        else:
            break
    return text


def _without_tags(markup: str) -> str:
    if markup.count("<") > _MOST_TAGS:
        raise Refusal(gettext("This has more than {limit:,} HTML tags. Simplify it.").format(limit=_MOST_TAGS))
    spaced = _CELL.sub(" ", _BOUNDARY.sub("\n", markup))
    text = html.unescape(nh3.clean(spaced, tags=set(), clean_content_tags={"script", "style", "iframe", "title"}))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
