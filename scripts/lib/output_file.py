"""The scripts' one writer of files, with the rules of common/program/output_check.h."""

import os
from collections.abc import Iterable
from pathlib import Path

SIGNATURES = {"a PNG picture": b"\x89PNG", "an SVG picture": b"<?xml", "JSON": b"{",
              "an HTML report": b"<!doctype html>"}


def check_output(path: Path, kind: str, others: Iterable[Path | str | None] = ()) -> None:
    """Raises OSError if `path` is one of the others, is of another kind, or cannot be written."""
    for other in (Path(name) for name in others if name):
        if path.resolve() == other.resolve() or (path.is_file() and other.exists()
                                                 and path.samefile(other)):
            raise OSError(f"{path} would overwrite {other}, which this run uses")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SIGNATURES[kind])) not in (b"", SIGNATURES[kind]):
                raise OSError(f"{path} is not {kind}, so it stays. Move it, or give another name")
    if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
        raise OSError(f"{path} cannot be written")


def write_file(path: Path, content: bytes) -> None:
    """An earlier file stays as it is until this one is whole."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".switchback-{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
