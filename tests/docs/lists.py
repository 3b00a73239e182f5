"""Asks the built programs for what the reference lists: keys, flags, routes, metrics, fields."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class ItemList:
    columns: list[str]  # all but the last, which is the description
    items: dict[str, list[str]]  # from a name to its other cells


KEY_COLUMNS = ["Key", "Type", "Default", "Range"]
DECLARED = {"vehicle": KEY_COLUMNS, "level": KEY_COLUMNS, "client": KEY_COLUMNS,
            "actions": ["Action", "Keyboard", "Gamepad"], "axes": ["Key", "Default", "Range"],
            "errors": ["Key", "Code"], "lua-tables": ["Table", "Members"]}
HELP_COLUMN = 36  # where --help starts a description
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith(("SWITCHBACK_", "AGONES_"))}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8",
                          env=ENVIRONMENT).stdout


def names(column: str, items: Iterable[str]) -> ItemList:
    return ItemList([column], {item: [] for item in items})


def declared(program: Path) -> dict[str, ItemList]:
    lists = {title: ItemList(columns, {}) for title, columns in DECLARED.items()}
    for line in output_of(program).splitlines():
        title, name, *cells = line.split("\t")
        lists.setdefault(title, ItemList(["Function", "Returns"], {})).items.setdefault(name, cells)
    return lists


def flags(program: Path, *subcommand: str) -> dict[str, ItemList]:
    """A list for the program, or for each of its subcommands: "switchback-lab/drive"."""
    text, _, subcommands = output_of(program, *subcommand, "--help").partition("\nSubcommands:")
    if subcommands:
        return {title: each for name in re.findall(r"^  (\w+)", subcommands, re.M)
                for title, each in flags(program, name).items()}
    items = {}
    for entry in re.findall(r"^  (?!-h,|--version)\S.*(?:\n   .*)*", text, re.M):
        first, wrapped, rest = entry.partition("\n")
        usage, meaning = (first, rest) if wrapped else (first[:HELP_COLUMN], first[HELP_COLUMN:])
        usage, *rules = re.split(r" (?=REQUIRED|Needs:|Excludes:)", usage.strip())
        usage, default = re.split(r"=(?!\])|$", re.sub(r",--no-\S+", "", usage), maxsplit=1)
        default = "required" if "REQUIRED" in rules else default and f"`{default}`"
        sentences = [meaning.strip(), *(rule for rule in rules if rule != "REQUIRED")]
        items[usage] = [default, re.sub(r"(?<!\S)--[\w-]+", r"`\g<0>`", ". ".join(sentences))]
    return {"/".join([program.name, *subcommand]): ItemList(["Flag", "Default"], items)}


def metrics(page: str) -> ItemList:
    items = {}
    for name, meaning, kind in re.findall(r"# HELP (\w+) (.*)\n# TYPE \w+ (\w+)", page):
        labels = re.findall(r'(\w+)="', "".join(re.findall(rf"^{name}{{.*", page, re.M)))
        items[name] = [kind, ", ".join(f"`{label}`" for label in dict.fromkeys(labels)), meaning]
    return ItemList(["Metric", "Type", "Labels"], items)


def from_a_server(programs: Path, folder: Path) -> dict[str, ItemList]:
    token = "the token of the reference"
    ready = folder / "ready.toml"
    command: list[str | Path] = [
        programs / "switchback-server", "--bind=127.0.0.1", "--port=0", "--http=127.0.0.1:0",
        "--level=proving-ground", "--log-level=error", "--state-dir", folder, "--ready-file", ready,
        "--report", folder / "server.json"]
    with subprocess.Popen(command, env=ENVIRONMENT | {"SWITCHBACK_ADMIN_TOKEN": token}) as server:
        try:
            while not ready.exists() and server.poll() is None:
                time.sleep(0.05)
            addresses = tomllib.loads(ready.read_text(encoding="utf-8"))
            output_of(programs / "switchback-bots", "--connect", addresses["address"],
                      "--seconds=0.1", "--report", folder / "bots.json")

            def get(path: str) -> str:
                connection = http.client.HTTPConnection(addresses["http"], timeout=60)
                connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
                return connection.getresponse().read().decode()

            routes = re.findall(r"(?:GET|POST) /admin/\w+", get("/admin/none"))
            lists = {"metrics": metrics(get("/metrics")), "routes": names("Route", routes)}
        finally:
            server.terminate()
    for name in ("server", "bots"):
        lists[f"{name}-report"] = names("Field", json.loads((folder / f"{name}.json").read_bytes()))
    return lists


def from_the_lab(lab: Path) -> dict[str, ItemList]:
    log = output_of(lab, "drive", "--vehicle=sedan", "--level=proving-ground", "--seconds=0",
                    "--ai", "--out=-")
    columns = re.sub(r"wheel\d+_", "wheelN_", log.splitlines()[0]).split(",")
    figures = json.loads(output_of(lab, "measure", "--vehicle=sedan", "--json"))
    return {"columns": names("Column", columns), "figures": names("Field", figures)}


def gather(programs: Path, declarations: Path) -> dict[str, ItemList]:
    with tempfile.TemporaryDirectory() as folder:
        lists = from_a_server(programs, Path(folder))
    for name in ("server", "client", "bots", "lab", "import"):
        lists |= flags(programs / f"switchback-{name}")
    return lists | declared(declarations) | from_the_lab(programs / "switchback-lab")
