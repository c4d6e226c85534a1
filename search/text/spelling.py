"""One spelling for each word, whatever keyboard, case or Unicode form produced it."""

import re
import unicodedata

_TONES = "\u0300\u0301\u0303\u0309\u0323"
# Eth and African D look like the Vietnamese letter, and real catalogues use them for it.
_LOOK_ALIKES = str.maketrans({"ð": "đ", "ɖ": "đ", "’": "'", "\u0307": None})
_UNDECOMPOSED = {"đ": "d", "ø": "o", "ł": "l", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"}
_FOLD = str.maketrans({**_UNDECOMPOSED, **dict.fromkeys(map(chr, range(0x300, 0x370)))})
_NEW_TO_OLD_TONE = {
    unicodedata.normalize("NFC", pair + tone): unicodedata.normalize("NFC", pair[0] + tone + pair[1])
    for pair in ("oa", "oe", "uy")
    for tone in _TONES
}
# Only an open syllable has two placements: "hoà" is "hòa", but "hoàn" and "quý" have one.
_NEW_TONE = re.compile(rf"(?<!q)(?:{'|'.join(_NEW_TO_OLD_TONE)})(?![^\W\d_])")


def normalise(text: str) -> str:
    """Lower case, composed, with one đ and one tone placement. Accents stay."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFC", text.lower().translate(_LOOK_ALIKES))
    return _NEW_TONE.sub(lambda match: _NEW_TO_OLD_TONE[match[0]], text)


def fold(normalised: str) -> str:
    """Without accents, and with full-width or styled letters as plain ones."""
    if normalised.isascii():
        return normalised
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", normalised).lower().translate(_FOLD))
