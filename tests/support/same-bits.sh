# shellcheck shell=bash
# Source it after common.sh, in the checkout's root.

# Usage: expect_same_bits RUNNER BIN SUFFIX. Compares our programs with those of another system. Every
# shipped vehicle and level must give the same hash after a drive, and a derby that is recorded on
# either system must verify on both.
expect_same_bits() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  runner=$1 bin=$2 suffix=$3
  run() {
    if [[ $1 == here ]]; then
      "build/bin/switchback-$2" "${@:3}"
    else
      "$runner" "$bin/switchback-$2$suffix" "${@:3}"
    fi
  }
  agree() {
    run here lab "$@" >"$scratch/here.txt"
    run there lab "$@" | diff "$scratch/here.txt" - || fail "the systems differ in: $*"
  }

  printf '%s\n' time_s,throttle,steer 0,1,0 3,1,0.3 >"$scratch/inputs.csv"
  mapfile -t levels < <(basename -s .toml common/assets/levels/*.toml)
  turn=0
  for vehicle in $(basename -s .toml common/assets/vehicles/*.toml); do
    agree drive --vehicle "$vehicle" --level "${levels[turn++ % ${#levels[@]}]}" --seconds 8 --hash \
      --inputs "$scratch/inputs.csv" --out "$scratch/log.csv"
  done

  for system in here there; do
    run "$system" server --bind 127.0.0.1 --port 0 --state-dir "$scratch" --mode derby --ai 8 --fast \
      --seconds 40 --record "$scratch/$system" --log-level warning
    agree replay "$scratch/$system" --verify
    tail -n 2 "$scratch/here.txt"
  done
)
