"""The benchmark's level: rough hills, with room for each light bot to circle by itself."""

import math
import random
import struct
import zlib
from pathlib import Path

CELL = 1.5  # m
SPACING = 46  # m between spawn points
CELLS_PER_SPAWN = 32  # along a side
LEAST_SIDE = 32  # spawn points
RELIEF = 4.0  # m from the middle height to black and to white


def heightmap(samples: int) -> bytes:
    """A 16-bit PNG of hills with 5 cm of roughness either way."""
    noise = random.Random(1)
    waves = [math.sin(i * CELL / 40) for i in range(samples)]
    rows = bytearray()
    for north in waves:
        heights = (3 * north * east + noise.uniform(-0.05, 0.05) for east in waves)
        rows += struct.pack(f">x{samples}H", *(round(32767 * (1 + h / RELIEF)) for h in heights))

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">2I5B", samples, samples, 16, 0, 0, 0, 0)
    parts = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


def write_level(folder: Path, bots: int) -> Path:
    """The spawn points fill from the middle outward."""
    side = max(LEAST_SIDE, math.ceil(math.sqrt(bots)))
    (folder / "hills.png").write_bytes(heightmap(side * CELLS_PER_SPAWN + 1))
    line = [(i - side / 2) * SPACING + SPACING / 4 for i in range(side)]
    places = sorted(((x, y) for x in line for y in line), key=lambda at: math.hypot(*at))
    spawns = "".join(f"[[spawn]]\nat_m = [{x}, {y}]\n" for x, y in places)
    level = folder / "hills.toml"
    level.write_text(
        f'format = 1\nname = "Hills"\n[terrain]\nheightmap = "hills.png"\ncell_m = {CELL}\n'
        f"height_range_m = [{-RELIEF}, {RELIEF}]\n{spawns}", encoding="utf-8")
    return level
