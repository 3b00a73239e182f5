"""The soak: bots against a server for a while, with invariants and a report."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
