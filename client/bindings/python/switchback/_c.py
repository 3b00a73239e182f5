"""The C API through ctypes, which releases the GIL for each call. A test checks these layouts."""

import contextlib
import ctypes
import logging
import os
import threading
import weakref
from ctypes import (CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_float, c_int, c_int32,
                    c_int64, c_size_t, c_uint32, c_uint64, c_void_p)
from pathlib import Path
from typing import Any, TypeVar

Self = TypeVar("Self", bound="Object")
FilePath = str | os.PathLike[str]

NOT_FOUND, STATE, ENDED = 3, 5, 6


class Error(Exception):
    """Any failure. `code` is the C API's sb_result."""

    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.code = code


STRUCTS: dict[str, Any] = {}


def struct(name: str, *runs: tuple[Any, str]) -> Any:
    """Each run is a type, and the names of the members in a row that have it."""
    fields = [(member, kind) for kind, members in runs for member in members.split()]

    def start(self: Any, *values: Any, **members: Any) -> None:
        if fields[0][0] == "size":
            members["size"] = ctypes.sizeof(self)
        try:
            ctypes.Structure.__init__(self, *values, **members)
        except (TypeError, OverflowError) as error:
            raise Error(f"an argument has the wrong type: {error}") from None
        for member, value in members.items():
            if isinstance(value, int) and type(kept := getattr(self, member)) is int \
                    and kept != value:
                raise Error(f"{member} cannot be {value}")

    STRUCTS[name] = type(name, (ctypes.Structure,), {"_fields_": fields, "__init__": start})
    return STRUCTS[name]


handle = c_uint64
SIZE = (c_uint32, "size")
Vec3 = struct("sb_vec3", (c_double, "x y z"))
Quat = struct("sb_quat", (c_double, "x y z w"))
LogCallback = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
ContextOptions = struct("sb_context_options", SIZE, (LogCallback, "log"), (c_void_p, "user"))
Geometry = struct("sb_level_geometry", SIZE, (handle, "base"), (c_char_p, "surface"),
                  (c_void_p, "heights"), (c_uint32, "columns rows"), (c_double, "cell_m"),
                  (c_void_p, "vertices triangles"), (c_uint32, "vertex_count triangle_count"))
RoutePoint = struct("sb_route_point", (c_double, "station_m x y heading_deg width_m"))
Status = struct("sb_status", SIZE, (c_int32, "tick_rate"), (c_int64, "tick"),
                (c_double, "fraction"), (c_char_p, "level_name"))
Vehicle = struct("sb_vehicle", SIZE, (c_uint32, "id"), (c_char_p, "name kind"), (Vec3, "position"),
                 (Quat, "rotation"), (Vec3, "velocity angular_velocity"),
                 (c_double, "speed_mps heading_deg"), (Vec3, "box_min box_max"),
                 (c_bool, "wrecked"))
Hit = struct("sb_hit", SIZE, (c_bool, "found"), (c_uint32, "vehicle"), (c_double, "distance_m"),
             (Vec3, "position"))
Input = struct("sb_input", SIZE, (c_uint32, "buttons"),
               (c_float, "throttle steer brake clutch rise strafe aim_yaw aim_pitch"),
               (c_float, "arm_forward arm_right arm_up arm_twist mode_x mode_y"))
Event = struct("sb_event", SIZE, (c_uint32, "type"), (c_int64, "tick"),
               (c_uint32, "vehicle other player scope owner"), (Vec3, "position"),
               (c_double, "impulse_ns"), (c_char_p, "name text json"))
Player = struct("sb_player", (c_char_p, "name"), (c_uint32, "id vehicle seat"),
                (c_bool, "ai connected"), (c_uint32 * 4, "reserved"))
WorldOptions = struct("sb_world_options", SIZE, (c_int32, "tick_rate"), (handle, "level"),
                      (c_int32, "threads"))
Placement = struct("sb_placement", SIZE, (c_bool, "has_z"), (Vec3, "at"),
                   (c_double, "heading_deg speed_mps lift_m"))
Order = struct("sb_order", SIZE, (c_uint32, "type"), (c_double, "goal_x goal_y top_speed_mps"))
Sensors = struct("sb_sensors", SIZE, (c_uint32, "route_points"), (c_double, "route_spacing_m"),
                 (c_uint32, "rays"), (c_double, "ray_spread_deg ray_range_m"))
BatchOptions = struct("sb_batch_options", SIZE, (c_uint32, "worlds"), (handle, "level model"),
                      (c_uint32, "vehicles"), (c_int32, "tick_rate threads"),
                      (POINTER(Sensors), "sensors"))
ClientOptions = struct("sb_client_options", SIZE, (c_char_p, "address name vehicle password"),
                       (c_bool, "spectate"), (c_char_p, "key_folder"), (c_bool, "temporary_key"),
                       (c_char_p, "server_key link"))
ClientStatus = struct("sb_client_status", SIZE, (c_uint32, "phase"), (c_double, "progress"),
                      (c_uint32, "player vehicle seat"), (c_bool, "drives"),
                      (c_double, "rtt_s loss kbits_down kbits_up own_error_m own_error_p99_m"),
                      (c_uint64, "ignored blended teleported drawn"))
ModeCallback = CFUNCTYPE(None, c_void_p, handle)
EventCallback = CFUNCTYPE(None, c_void_p, handle, POINTER(Event))
DamageCallback = CFUNCTYPE(c_bool, c_void_p, c_uint32, c_uint32)
ReservationCallback = CFUNCTYPE(c_uint32, c_void_p, c_uint32)
Mode = struct("sb_mode", SIZE, (c_char_p, "name text"), (c_void_p, "user"),
              (ModeCallback, "on_start"), (EventCallback, "on_event"),
              (ModeCallback, "on_tick on_end"), (DamageCallback, "allows_damage"),
              (ReservationCallback, "reserved_for"))
ServerOptions = struct("sb_server_options", SIZE, (c_uint32, "flag_count"),
                       (POINTER(c_char_p), "flags"), (c_char_p, "password admin_token"),
                       (POINTER(Mode), "mode"), (handle, "level"), (POINTER(handle), "models"),
                       (c_size_t, "model_count"))
ServerStatus = struct("sb_server_status", SIZE, (c_char_p, "address http key"))

library = ctypes.CDLL(str(Path(__file__).with_name("libswitchback.so")))
library.sb_error_message.restype = library.sb_version.restype = c_char_p


def text(value: FilePath | None) -> bytes | None:
    if value is not None and (not isinstance(value, (str, os.PathLike)) or "\0" in str(value)):
        raise Error(f"expected text without a null character, not {value!r}")
    try:
        return None if value is None else os.fspath(value).encode(errors="surrogateescape")
    except UnicodeError as error:
        raise Error(str(error)) from None


def string(value: bytes) -> str:
    return value.decode(errors="replace")


def real(value: float) -> c_double:
    try:
        return c_double(value)
    except (TypeError, OverflowError):
        raise Error(f"expected a number, not {value!r}") from None


def count(value: int) -> c_uint32:
    if not hasattr(value, "__index__") or not 0 <= value < 2**32:
        raise Error(f"expected a whole number from 0 up, not {value!r}")
    return c_uint32(value)


def log(_user: int, level: int, line: bytes) -> None:
    logging.getLogger("switchback").log(logging.DEBUG + 10 * level, "%s", string(line))


context_options = ContextOptions(log=LogCallback(log))  # it keeps the callback alive
context = c_void_p()
library.sb_context_create(ctypes.byref(context_options), ctypes.byref(context))
# An exception cannot pass through C, so a callback leaves it here for the call that ran it.
interrupted = threading.local()


def call(name: str, *arguments: Any) -> None:
    """Numbers must be wrapped in their C types."""
    result = getattr(library, "sb_" + name)(context, *arguments)
    if raised := interrupted.__dict__.pop("by", None):
        raise raised
    if result != 0:
        raise Error(string(library.sb_error_message()), result)


def destroy(target: c_uint64, process: int, _keep: object) -> None:
    if os.getpid() == process:  # a forked child has neither its threads nor the right to end it
        call("destroy", target)


class Object:
    """It is closed by `close`, by the end of a `with` block, or when it is no longer used."""

    _handle: c_uint64
    _lock: threading.RLock  # held while a call's text is read, since the next call replaces it

    def __new__(cls: type[Self], *_arguments: Any, **_options: Any) -> Self:
        self = super().__new__(cls)
        self._handle, self._lock = handle(), threading.RLock()
        return self

    def _create(self, name: str, *arguments: Any, keep: object = None) -> None:
        """`keep` holds callbacks, and lives until the object has been destroyed."""
        try:
            call(name, *arguments, ctypes.byref(self._handle))
        except BaseException:
            if self._handle.value:  # a callback raised
                with contextlib.suppress(Exception):
                    call("destroy", self._handle)
            raise
        self._destroy = weakref.finalize(self, destroy, self._handle, os.getpid(), keep)

    def _call(self, name: str, *arguments: Any) -> None:
        with self._lock:
            call(name, self._handle, *arguments)

    def _fetch(self, name: str, kind: Any, *arguments: Any) -> Any:
        """For a function whose last argument is the place for its answer."""
        answer = kind()
        self._call(name, *arguments, ctypes.byref(answer))
        return answer

    def _fetch_list(self, name: str, kind: Any) -> Any:
        first = POINTER(kind)()
        length = self._fetch(name, c_size_t, ctypes.byref(first)).value
        return first[:length] if length else []

    def close(self) -> None:
        with self._lock:
            if not self._destroy.alive:
                return
            try:
                call("destroy", self._handle)
            except BaseException as error:
                if getattr(error, "code", None) != STATE:  # as when a mode closes its own server
                    self._destroy.detach()
                raise
            self._destroy.detach()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
