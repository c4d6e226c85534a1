"""Vietnamese typed in Telex while the input method was off: "aos thun" for "áo thun"."""

import re
import unicodedata

from search.text.spelling import normalise

_TONES = {"s": "\u0301", "f": "\u0300", "r": "\u0309", "x": "\u0303", "j": "\u0323"}
_KEYS = re.compile(r"(dd|ngh?|[ckgnpt]h|tr|gi(?=[aeouy])|qu|[bcdghklmnprstvx]|)([aeiouyw][a-z]*)")
_RHYME = re.compile(r"([aăâeêioôơuưy]{1,3})(ch|ng|nh|[cmnpt]|)")
_HORNS = (("uo", "ươ"), ("oa", "oă"), ("u", "ư"), ("o", "ơ"), ("a", "ă"))


def from_telex(keys: str) -> str | None:
    """The syllable that these lower-case keys spell, if they spell one and it differs from them."""
    typed = _KEYS.fullmatch(keys)
    if not typed:
        return None
    onset, rest = typed.groups()
    if onset == "dd" or (onset == "d" and "d" in rest):
        onset, rest = "đ", rest.replace("d", "", 1)
    tones = [key for key in rest if key in _TONES]
    rest = re.sub("[sfrxj]", "", re.sub("^w", "uw", rest))
    for plain, hatted in zip("aeo", "âêô", strict=True):
        if rest.count(plain) == 2:
            rest = rest.replace(plain, hatted, 1).replace(plain, "")
    if "w" in rest:
        rest = rest.replace("w", "")
        rest = next((rest.replace(plain, horned, 1) for plain, horned in _HORNS if plain in rest), "")
    rhyme = _RHYME.fullmatch(rest)
    if not rhyme or len(tones) > 1:
        return None
    vowels, coda = rhyme.groups()
    if tones:
        marked = [at for at, vowel in enumerate(vowels) if not vowel.isascii()]
        after = marked[-1] + 1 if marked else len(vowels) if coda else max(1, len(vowels) - 1)
        vowels = vowels[:after] + _TONES[tones[0]] + vowels[after:]
    syllable = normalise(unicodedata.normalize("NFC", onset + vowels + coda))
    return None if syllable == keys else syllable
