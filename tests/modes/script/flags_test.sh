#!/usr/bin/env bash
# Usage: flags_test.sh SERVER FOLDER
# AI drivers capture flags in the manual's example, whose record is stored, and a run repeats exactly.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for run in first second; do
  "$1" --mode "$2" --mode-setting minutes=1 --ai 6 --fast --seconds 65 --bind 127.0.0.1 --port 0 \
    --state-dir "$work" --report "$work/$run.json" --trace "$work/$run.csv"
done
cmp "$work/first.csv" "$work/second.csv"
python3 - "$work" <<'END'
import json, sqlite3, sys

report = json.load(open(sys.argv[1] + "/first.json"))
assert report["events"]["script_error"] == 0
assert sum(report["results"][0].values()) >= 1, report["results"]
records = sqlite3.connect(sys.argv[1] + "/server.db").execute("SELECT * FROM mode_records").fetchall()
assert [row[:2] for row in records] == [("flags", "fastest")], records
END
