"""How segments meet, and sets of those ways."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeAlias

import numpy as np

from ._device import Array, beside, on_host
from ._errors import InvalidInput
from ._options import choice


class Relation(IntEnum):
    """How two closed segments meet. `shared_end` and `t_junction` are the two kinds of touch."""

    disjoint = 0
    cross = 1
    shared_end = 2
    t_junction = 3
    overlap = 4
    invalid = 5


Relations: TypeAlias = Relation | str | Iterable[Relation | str]

_TOUCH = (Relation.shared_end, Relation.t_junction)
_RELATION_SETS = {
    **{relation.name: (relation,) for relation in Relation},
    "touch": _TOUCH,
    "meet": (Relation.cross, *_TOUCH, Relation.overlap),
    "recast": (Relation.cross,),
    "classic": (Relation.cross, Relation.t_junction),
}
_MASKS = {name: sum(1 << member for member in members) for name, members in _RELATION_SETS.items()}


def relation_mask(relations: Relations) -> int:
    if isinstance(relations, str):
        if relations not in _MASKS:
            choice("a relation", relations, tuple(_MASKS))
        return _MASKS[relations]
    if isinstance(relations, Relation):
        return 1 << relations
    if not isinstance(relations, Iterable):
        raise InvalidInput(f"{relations!r} is neither a Relation nor the name of one")
    mask = 0
    for relation in relations:
        mask |= relation_mask(relation)
    return mask


def among(found: Array, relations: Relations) -> Array:
    """Whether each relation is one of a set.

    A set is a `Relation`, its name, or a list of those. Further names are "touch", "meet" (any
    common point), "recast" (cross only) and "classic" (cross or T-junction).
    """
    mask = relation_mask(relations)
    wanted = np.array([mask >> relation & 1 for relation in Relation], bool)
    return beside(wanted[on_host(found)], found)
