"""The plain values that calls return."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from switchback import _c

# In the order of the C API's enums.
EVENT_TYPES = """none vehicle_added vehicle_removed collision left_level reset shot wreck stab
    entered_zone left_zone pad
    arrived order_failed join leave chat message value refusal ended level""".split()
SCOPES = ["world", "player", "vehicle", "catalog"]


class Vector(NamedTuple):
    x: float
    y: float
    z: float


class Quaternion(NamedTuple):
    x: float
    y: float
    z: float
    w: float


@dataclass(frozen=True)
class Hit:
    position: Vector
    distance_m: float
    vehicle: int  # an id, or 0 for the level


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    vehicle: int  # an id, or 0 for one who has no seat
    seat: int
    ai: bool
    connected: bool


@dataclass(frozen=True)
class Event:
    """As the C API's sb_event. The type is in lower case, such as "collision"."""

    type: str
    tick: int
    vehicle: int
    other: int
    player: int
    scope: str
    owner: int
    position: Vector
    impulse_ns: float
    name: str
    text: str
    value: Any  # of a message or a game value, or a reason's arguments


def vector_of(given: Any) -> Vector:
    return Vector(given.x, given.y, given.z)


def event_of(given: Any) -> Event:
    return Event(EVENT_TYPES[given.type], given.tick, given.vehicle, given.other, given.player,
                 SCOPES[given.scope], given.owner, vector_of(given.position), given.impulse_ns,
                 _c.string(given.name), _c.string(given.text), json.loads(given.json or "null"))


def to_vec3(given: Sequence[float]) -> Any:
    if not hasattr(given, "__len__") or len(given) != 3:
        raise _c.Error(f"expected x, y and z, not {given!r}")
    return _c.Vec3(*given)


def from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"JSON cannot hold {value!r}")
    return value.tolist()


def to_json(value: Any) -> bytes:
    try:
        return json.dumps(value, allow_nan=False, default=from_numpy).encode()
    except (TypeError, ValueError) as error:
        raise _c.Error(str(error)) from None


def index_of(word: str, choices: Sequence[str]) -> int:
    if word not in choices:
        raise _c.Error(f"expected one of {', '.join(choices)}, not {word!r}")
    return choices.index(word)
