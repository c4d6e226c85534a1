"""The terms of a field that are a few edits from a given one."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.engine.kernels.dictionary import alike_shapes, shapes_of
from search.engine.space import Space, as_array, term_key


def near_terms(space: Space, field: str, term: str, edits: int) -> dict[str, int]:
    """Each term with its distance, whether or not a live document has it."""
    key, number = term_key(term), space.fields[field]
    shape = shapes_of(as_array(key), np.array([0, len(key)], np.uint32)).item()
    alike: set[str] = set()
    for part in space.parts:
        first, stop = part.sections["field_terms"][number : number + 2].tolist()
        if number not in part.shapes:
            part.shapes[number] = shapes_of(
                part.sections["term_bytes"], part.sections["term_offsets"][first : stop + 1]
            )
        alike.update(map(part.term, (first + alike_shapes(part.shapes[number], shape, edits)).tolist()))
    close = process.extract(term, list(alike), scorer=OSA.distance, score_cutoff=edits, limit=None)
    return {near: int(distance) for near, distance, _ in close}
