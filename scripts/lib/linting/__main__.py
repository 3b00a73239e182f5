"""Runs each linter on the files that it applies to."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from linting import boundaries, definitions, tidy, vocabulary

ROOT = Path(__file__).resolve().parents[3]
CACHE = Path(os.environ["cache"])


def project_files() -> list[Path]:
    """Relative to the root: all that Git tracks, or would if it were added."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return sorted({Path(name) for name in names.split("\0") if (ROOT / name).is_file()})


def select(files: list[Path], places: list[Path]) -> list[Path]:
    chosen: set[Path] = set()
    for place in places:
        inside = {file for file in files if (ROOT / file).is_relative_to(place.resolve())}
        if not inside:
            print(f"lint: {place} is no part of the project", file=sys.stderr)
            sys.exit(2)
        chosen |= inside
    return sorted(chosen)


def is_script(file: Path, suffix: str, interpreter: bytes) -> bool:
    with file.open("rb") as stream:
        first_line = stream.readline(100).rstrip()
    return file.suffix == suffix or (first_line[:2] == b"#!" and first_line.endswith(interpreter))


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], check=False).returncode == 0


def lines_pass(rule: Callable[[str, str], Iterator[str]], files: list[Path]) -> bool:
    found = [f"{file}:{number}: {problem}\n" for file in files
             for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1)
             for problem in rule(str(file), line)]
    print(*found, sep="", end="", flush=True)
    return not found


def types_pass(files: list[Path]) -> bool:
    os.environ["MYPYPATH"] = "scripts/lib:client/bindings/python"
    mypy = ["mypy", "--strict", "--scripts-are-modules", "--no-error-summary",
            "--python-executable=/usr/bin/python3", "--enable-incomplete-feature=Unpack"]
    return passes([*mypy, f"--cache-dir={ROOT / 'build' / 'mypy'}"], files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lint")
    parser.add_argument("--analyze", action="store_true")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("places", nargs="*", type=Path)
    arguments = parser.parse_args()
    files = select(project_files(), arguments.places or [ROOT])
    os.chdir(ROOT)

    all_cpp = [file for file in project_files() if file.suffix in (".cpp", ".c", ".h")]
    cpp = [file for file in files if file in all_cpp]
    shell = [file for file in files if is_script(file, ".sh", b"sh")]
    python = [file for file in files if is_script(file, ".py", b"python3")]
    lua = [file for file in files if file.suffix == ".lua"]
    results = {
        "clang-format": passes(["clang-format-19", "--dry-run", "--Werror"], cpp),
        "boundaries": lines_pass(boundaries.problems, cpp),
        "vocabulary": lines_pass(vocabulary.problems, cpp),
        "definitions": definitions.check(all_cpp),
        "shellcheck": passes(["shellcheck", "--external-sources", "-P", "SCRIPTDIR"], shell),
        "flake8": passes(["flake8", "--max-line-length=100"], python),
        "luacheck": passes(["luacheck", "--quiet", "--no-color", "--formatter=plain"], lua),
        "mypy": types_pass(python),
        "clang-tidy": tidy.check(cpp, arguments.build, CACHE / "clang-tidy", arguments.analyze),
    }
    failed = [name for name, passed in results.items() if not passed]
    print(f"lint: findings from {', '.join(failed)}" if failed else "lint: clean")
    return 1 if failed else 0


sys.exit(main())
