"""Checks that all that the manual points to exists, and that its index leads to every page.

That covers links, their anchors, paths of the checkout in backticks, names of C++ types, functions
and constants in backticks, and the pages that the sources' comments name.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("client", "common", "docker", "docs", "proto", "scripts", "server", "tests")
INDEX = ROOT / "docs/README.md"
CHANGELOG = ROOT / "CHANGELOG.md"  # names what is gone, so only its links are checked
PAGES = [ROOT / "README.md", CHANGELOG, *sorted((ROOT / "docs").rglob("*.md"))]
SUFFIXES = (".h", ".cpp", ".py", ".gd", ".lua", ".yaml", ".cmake", ".txt")
SOURCES = {path: path.read_text(encoding="utf-8")
           for folder in FOLDERS if folder != "docs" for path in (ROOT / folder).rglob("*")
           if path.is_file() and (path.suffix in SUFFIXES or path.parent.name == "scripts")}
WORDS = [set(re.findall(r"\w+", text)) for text in SOURCES.values()]
CPP_NAME = r"k?[A-Z][a-z]\w+(::\w+)*|[a-z]+(_[a-z]+)+|\w+\(\)"


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.+)", prose(page), re.M)}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def problems_of(page: Path) -> Iterator[str]:
    for target, anchor in links(page):
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"links to {target}#{anchor}"
    for code in [] if page == CHANGELOG else re.findall(r"`([^`]+)`", prose(page)):
        path = code.split(" ")[0]
        if "/" in path and path.split("/")[0] in FOLDERS:
            if not any(ROOT.glob(path.replace("NAME", "*").rstrip("/"))):
                yield f"names the path {path}"
        elif page.parent.name != "reference" and re.fullmatch(CPP_NAME, code):
            if not any(words.issuperset(re.findall(r"\w+", code)) for words in WORDS):
                yield f"names {code}"


def main() -> int:
    problems = [f"{page} {problem}, which does not exist"
                for page in PAGES for problem in problems_of(page)]
    indexed = {INDEX, *(target for target, _ in links(INDEX))}
    problems += [f"{page} is not in the index" for page in PAGES[2:] if page not in indexed]
    problems += [f"{source} names {page}, which does not exist" for source, text in SOURCES.items()
                 for page in re.findall(r"\bdocs/[\w/-]+\.md", text) if not (ROOT / page).exists()]
    print("\n".join([*problems, f"{len(PAGES)} pages, {len(problems)} problems"]))
    return 1 if problems else 0


sys.exit(main())
