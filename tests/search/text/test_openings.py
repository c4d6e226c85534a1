"""Highlights skip chunks by their first letters, and must never skip one that holds a term."""

import random
import unicodedata

import pytest

from search.text import analysers
from search.text.openings import chunks_opening_like

WORDS = [
    *analysers.SAME_WORD,
    *["tying", "vying", "dying", "skies", "using", "eyed", "ties", "flies", "happily", "news"],
    *["Hoà", "HÒA", "Ðầm", "İzmir", "straße", "ｆｕｌｌ", "ﬁt", "𝐁old", "日本"],
    *["o'neil", "l’oreal", "u.s.a", "1.000", "6,5", "3/4", "½", "a-12", "500ml", "_x", "(áo)", "a\u00a0b", "x\ny"],
]


@pytest.mark.parametrize("name", ["PLAIN", "FOLDED", "WORDS", "STEMS", "MODEL_NUMBERS"])
def test_every_chunk_with_a_term_is_found(name):
    analyser, chance = getattr(analysers, name), random.Random(name)
    made_up = ["".join(chance.choices("aeiyslngdt", k=chance.randint(1, 4))) for _ in range(1500)]
    chunks = [*WORDS, *(word + chance.choice(["", "s", "ies", "ing", "ed", "ly", "ying"]) for word in made_up)]
    chunks += [chance.choice(["", "-", "/", "2"]).join(chance.sample(WORDS, 2)).title() for _ in range(500)]
    chunks += [unicodedata.normalize("NFD", word) for word in WORDS]
    for chunk in chunks:
        for term in analyser.terms(chunk):
            assert (3, 3 + len(chunk)) in chunks_opening_like(f"00 {chunk} 00", [term]), (chunk, term)


def test_other_chunks_are_skipped():
    assert list(chunks_opening_like("Áo thun cao  cấp/AO", ["ao"])) == [(0, 2), (13, 19)]
