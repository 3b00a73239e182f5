#!/usr/bin/env bash
# Usage: embedding_test.sh SERVER BUILD-FOLDER [CMAKE-ARGUMENT...]
# Builds docs/examples/embedding as a project of its own, and drives it on that server.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$(readlink -f "$0")")/../../../scripts/lib/common.sh"
program=$1 build=$2
scratch=$(mktemp -d)
trap 'kill "${server:-}" 2>/dev/null && wait; rm -rf "$scratch" "$build"' EXIT

cmake -S "$root/docs/examples/embedding" -B "$build" --fresh --log-level=WARNING "${@:3}"
if grep -iE '^[^/#]*(sdl|imgui|gdal_|httplib|sqlite|prometheus|recast|toml|gtest)[^=]*=' \
  "$build/CMakeCache.txt"; then
  fail "Replica asks for a library of the programs"
fi
cmake --build "$build" --parallel "$jobs"

"$program" --bind 127.0.0.1 --port 0 --seconds 120 --level proving-ground --vehicle sedan \
  --state-dir "$scratch" --ready-file "$scratch/ready" 2>"$scratch/log" &
server=$!
address=$(await_address "$scratch/ready" "$scratch/log" "$server")
"$build/my-game" "$address" | grep 'drove 10 m'
grep Embedded "$scratch/log"
