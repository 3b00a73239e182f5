# shellcheck shell=bash
# What every shell script here starts with: strict mode, the checkout's root, and messages.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/switchback
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export root cache jobs

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

refuse() {
  say "$* (see --help)"
  exit 2
}

# Given --help, prints the calling script's opening comment and exits.
answer_help() {
  if [[ ${1:-} == --help || ${1:-} == -h ]]; then
    sed -n '/^# shellcheck/q; /^#/!q; 2,$s/^# \{0,1\}//p' "$0"
    exit 0
  fi
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints the address of the Debian archive that apt uses, with a slash at its end.
debian_mirror() {
  # shellcheck disable=SC2016  # apt fills in the field
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep . ||
    echo https://deb.debian.org/debian/
}

# Usage: from_conda_forge FOLDER PACKAGE... Installs them there, unless that has been done.
from_conda_forge() {
  [[ ! -f $1/installed ]] || return 0
  command -v micromamba >/dev/null || fail "install micromamba, which fetches ${*:2}"
  say "installing ${*:2}"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
  touch "$1/installed"
}

# Usage: ready_value FILE KEY. Prints the address, http or key in a server's --ready-file.
ready_value() { grep -soP "^$2 = \"\K[^\"]+" "$1"; }

# Usage: await_address READY-FILE LOG PID. Prints a starting server's ADDR:PORT, or else its log.
await_address() {
  local deadline=$((SECONDS + 120))
  until ready_value "$1" address; do
    if [[ ! -d /proc/$3 ]] || ((SECONDS > deadline)); then
      cat "$2" >&2
      return 1
    fi
    sleep 0.1
  done
}
