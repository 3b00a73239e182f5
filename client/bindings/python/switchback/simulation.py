"""What worlds, clients and servers have in common, and their vehicles."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Sequence
from ctypes import byref, c_bool, c_char_p, c_uint32
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

from switchback import _c, records
from switchback.content import Level, Model
from switchback.records import Event, Hit, Player, Quaternion, Vector, to_vec3, vector_of
from switchback.sensors import Sensors, to_struct

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from switchback.arrays import Floats

HELD = """handbrake fire grip next_arm turn_load steering_aid_off abs_off traction_control_off
    stability_control_off boost button_1 button_2 button_3 button_4""".split()
PRESSED = "shift_up shift_down flip reset hitch rope jump".split()
BUTTONS = {name: 1 << bit for bit, name in [*enumerate(HELD), *enumerate(PRESSED, 16)]}
ORDERS = ["stop", "cruise", "ram", "race", "go_to"]
POLL_INTERVAL_S = 0.001


class Controls(TypedDict, total=False):
    """What is left out is at rest. Each axis is from -1 to 1, but brake and clutch are from 0."""

    throttle: float  # negative brakes, and then reverses
    steer: float  # positive is right
    brake: float
    clutch: float
    rise: float
    strafe: float
    aim_yaw: float  # in half turns right of the nose
    aim_pitch: float  # in quarter turns above it
    arm_forward: float
    arm_right: float
    arm_up: float
    arm_twist: float
    mode_x: float  # these two, and the four buttons, are for a mode to name
    mode_y: float
    handbrake: bool
    fire: bool
    grip: bool
    next_arm: bool
    turn_load: bool
    steering_aid_off: bool
    abs_off: bool
    traction_control_off: bool
    stability_control_off: bool
    boost: bool
    button_1: bool
    button_2: bool
    button_3: bool
    button_4: bool
    # Each of the rest is pressed once for each call that has it.
    shift_up: bool
    shift_down: bool
    flip: bool
    reset: bool
    hitch: bool
    rope: bool
    jump: bool


def to_input(controls: Controls) -> Any:
    if unknown := controls.keys() - Controls.__annotations__.keys():
        raise _c.Error(f"there is no control named {min(unknown)!r}")
    return _c.Input(buttons=sum(bit for name, bit in BUTTONS.items() if controls.get(name)),
                    **{name: value for name, value in controls.items() if name not in BUTTONS})


def to_placement(at: Sequence[float] | None, heading_deg: float, speed_mps: float,
                 lift_m: float) -> Any:
    if at is None:
        if heading_deg or speed_mps or lift_m:
            raise _c.Error("a heading, a speed or a lift needs `at`")
        return None
    has_z = not hasattr(at, "__len__") or len(at) != 2
    return byref(_c.Placement(has_z=has_z, at=to_vec3(at if has_z else [*at, 0]),
                              heading_deg=heading_deg, speed_mps=speed_mps, lift_m=lift_m))


@dataclass(frozen=True)
class Vehicle:
    """It reads the simulation as that is now. A client's can be read, but not changed."""

    simulation: Simulation
    id: int

    def _state(self) -> Any:
        return self.simulation._fetch("get_vehicle", _c.Vehicle, c_uint32(self.id))

    def _call(self, name: str, *arguments: Any) -> None:
        self.simulation._call(name, c_uint32(self.id), *arguments)

    @property
    def name(self) -> str:
        with self.simulation._lock:
            return _c.string(self._state().name)

    @property
    def kind(self) -> str:
        return _c.string(self._state().kind)

    @property
    def position(self) -> Vector:
        """Of its center of mass."""
        return vector_of(self._state().position)

    @property
    def rotation(self) -> Quaternion:
        turn = self._state().rotation
        return Quaternion(turn.x, turn.y, turn.z, turn.w)

    @property
    def velocity(self) -> Vector:
        return vector_of(self._state().velocity)

    @property
    def angular_velocity(self) -> Vector:
        return vector_of(self._state().angular_velocity)

    @property
    def speed_mps(self) -> float:
        """Along the nose, and negative in reverse."""
        return float(self._state().speed_mps)

    @property
    def heading_deg(self) -> float:
        """Counterclockwise from +x."""
        return float(self._state().heading_deg)

    @property
    def box(self) -> tuple[Vector, Vector]:
        """The corners of its chassis, where x is forward, y left and z up."""
        state = self._state()
        return vector_of(state.box_min), vector_of(state.box_max)

    @property
    def wrecked(self) -> bool:
        return bool(self._state().wrecked)

    def __getitem__(self, field: str) -> Any:
        """Any field by its name, such as "telemetry.wheels[0].load_n". "" gives them all."""
        return self.simulation._fetch_json("get_field", c_uint32(self.id), _c.text(field))

    def observe(self, sensors: Sensors = Sensors()) -> Floats:
        """The row that a `Batch` with these sensors would give."""
        from switchback.arrays import np, span

        given = to_struct(sensors)
        row = np.empty(min(sensors.columns, 4096), np.float32)
        self._call("observe", byref(given), *span(row))
        return row

    def drive(self, **controls: Unpack[Controls]) -> None:
        """They hold until the next call, and end any order."""
        self._call("drive", byref(to_input(controls)))

    def order(self, order: str, goal: Sequence[float] = (0, 0), top_speed_mps: float = 0) -> None:
        """Has an AI driver "stop", "cruise", "ram", "race" along the route, or "go_to" the goal."""
        if not hasattr(goal, "__len__") or len(goal) not in (2, 3):
            raise _c.Error(f"a goal is x and y, not {goal!r}")
        given = _c.Order(type=records.index_of(order, ORDERS), goal_x=goal[0], goal_y=goal[1],
                         top_speed_mps=top_speed_mps)
        self._call("give_order", byref(given))

    def push(self, impulse_ns: Sequence[float], at: Sequence[float] | None = None) -> None:
        """Both are in the world's axes. With no point, it acts at the center of mass."""
        self._call("push", byref(to_vec3(impulse_ns)), None if at is None else byref(to_vec3(at)))

    def place(self, at: Sequence[float] | None = None, heading_deg: float = 0,
              speed_mps: float = 0, lift_m: float = 0) -> None:
        """As `spawn` does, or with no point, on the nearest free and level ground."""
        self._call("place", to_placement(at, heading_deg, speed_mps, lift_m))

    def remove(self) -> None:
        self._call("remove")


class Vehicles(dict[int, Vehicle]):
    def __missing__(self, id: int) -> Vehicle:
        raise _c.Error(f"there is no vehicle {id}", _c.NOT_FOUND)


def id_of(vehicle: Vehicle | int) -> c_uint32:
    return _c.count(vehicle.id if isinstance(vehicle, Vehicle) else vehicle)


class Simulation(_c.Object):
    def _fetch_json(self, name: str, *arguments: Any) -> Any:
        with self._lock:
            return json.loads(self._fetch(name, c_char_p, *arguments).value)

    @property
    def tick(self) -> int:
        return int(self._fetch("get_status", _c.Status).tick)

    @property
    def tick_rate(self) -> int:
        return int(self._fetch("get_status", _c.Status).tick_rate)

    @property
    def level(self) -> Level:
        level = Level.__new__(Level)
        with self._lock:
            level._create("get_level", self._handle)
        return level

    @property
    def vehicles(self) -> dict[int, Vehicle]:
        """By id."""
        with self._lock:
            ids = self._fetch_list("list_vehicles", c_uint32)
        return Vehicles({id: Vehicle(self, id) for id in ids})

    def events(self) -> list[Event]:
        """Takes those that have happened since the last call."""
        taken = []
        with self._lock:
            while (event := self._fetch("next_event", _c.Event)).type != 0:
                taken.append(records.event_of(event))
        return taken

    def cast_ray(self, start: Sequence[float], end: Sequence[float],
                 ignore: Vehicle | int = 0) -> Hit | None:
        """Where a line first meets the level or a chassis."""
        hit = self._fetch("cast_ray", _c.Hit, byref(to_vec3(start)), byref(to_vec3(end)),
                          id_of(ignore))
        return Hit(vector_of(hit.position), hit.distance_m, hit.vehicle) if hit.found else None


class Editable(Simulation):
    def spawn(self, vehicle: Model | _c.FilePath, at: Sequence[float] | None = None,
              heading_deg: float = 0, speed_mps: float = 0, lift_m: float = 0) -> Vehicle:
        """On the ground at (x, y), or at or below (x, y, z). With no point, at a free spawn point.

        A server takes only the name of a vehicle that it offers.
        """
        name, source = (("spawn_model", vehicle._handle) if isinstance(vehicle, Model)
                        else ("spawn", _c.text(vehicle)))
        placement = to_placement(at, heading_deg, speed_mps, lift_m)
        return Vehicle(self, self._fetch(name, c_uint32, source, placement).value)


def owner_of(player: int | None, vehicle: Vehicle | int | None) -> tuple[c_uint32, c_uint32]:
    if player is not None and vehicle is not None:
        raise _c.Error("a game value is a player's or a vehicle's, not both")
    if vehicle is not None:
        return c_uint32(2), id_of(vehicle)
    return c_uint32(player is not None), _c.count(player or 0)


class Networked(Simulation):
    def advance(self, wait_s: float = 0) -> bool:
        """Runs the next tick if it comes due within that time, and says whether it did."""
        deadline = time.monotonic() + _c.real(wait_s).value
        # Waiting here, and not in C, lets in other threads and Ctrl+C.
        while not self._fetch("advance", c_bool, _c.real(0)).value:
            if not time.monotonic() < deadline:
                return False
            time.sleep(POLL_INTERVAL_S)
        return True

    def ticks(self) -> Iterator[int]:
        """Runs each tick as it comes due, and yields its number."""
        while self.advance(float("inf")):
            yield self.tick

    @property
    def players(self) -> list[Player]:
        with self._lock:
            return [Player(each.id, _c.string(each.name), each.vehicle, each.seat, each.ai,
                           each.connected) for each in self._fetch_list("list_players", _c.Player)]

    def say(self, text: str) -> None:
        self._call("say", _c.text(text))

    def get(self, name: str = "", *, player: int | None = None,
            vehicle: Vehicle | int | None = None) -> Any:
        """A game value of the world, a player or a vehicle, or with no name, a dict of them all."""
        return self._fetch_json("get_value", *owner_of(player, vehicle), _c.text(name))
