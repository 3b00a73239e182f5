# shellcheck shell=bash
# Builds libraries from the pinned sources into $cache/$target, with the toolchain $target.cmake.
# Sourced after common.sh, with $target set.
cross=${root:?}/scripts/lib/cross
prefix=${cache:?}/${target:?}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$prefix/built" "$prefix/licenses" "$cache/sources"
exec {lock}>"$prefix/lock"
flock "$lock"

# Usage: library SOURCE NOTICE. Unless it is up to date, runs build_SOURCE in the unpacked source.
# NOTICE is its license's file.
library() {
  local sum path recipe stamp=$prefix/built/$1
  read -r sum path < <(grep -F "/$1_" "$cross/sources.txt")
  recipe=$({ echo "$sum" && declare -f "build_$1" && cat "$cross/$target.cmake"; } | sha256sum)
  [[ ! -f $stamp || $(<"$stamp") != "$recipe" ]] || return 0
  say "building $1 for $target"
  local archive=$cache/sources/${path##*/}
  if ! sha256sum --check --status <<<"$sum  $archive" 2>/dev/null; then
    /usr/lib/apt/apt-helper -qq download-file "$(debian_mirror)$path" "$archive" "SHA256:$sum" >&2 ||
      fail "cannot fetch $path from Debian, or it has another checksum"
  fi
  mkdir "$work/$1"
  tar -xf "$archive" -C "$work/$1" --strip-components=1
  version=$(grep -oP '_\K[0-9.]*[0-9]' <<<"$path")
  # In the background, so that a failing command ends the recipe though its status is tested.
  (cd "$work/$1" && "build_$1") &>"$work/log" &
  wait $! || { tail -n 40 "$work/log" >&2 && fail "$1 did not build"; }
  cp "$work/$1/$2" "$prefix/licenses/$1.txt"
  echo "$recipe" >"$stamp"
  rm -rf "${work:?}/$1"
}

# Usage: with_cmake FOLDER [OPTION...]
with_cmake() {
  rm -rf "$work/build"
  cmake -S "$1" -B "$work/build" -G Ninja --toolchain "$cross/$target.cmake" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:2}"
  cmake --build "$work/build" --parallel "${jobs:?}" --target install
}

# Usage: from_files PACKAGE VARIABLE=VALUE... The variables are those of CMakeLists.txt here.
from_files() {
  local values=("${@:2}")
  with_cmake "$cross" -DSOURCE="$PWD" -DVERSION="$version" -DPACKAGE="$1" -DNAME="${1#lib}" \
    "${values[@]/#/-D}"
}

# The three parts that the step uses, each as one unit.
build_bullet() {
  from_files bullet-float64 FILES='src/bt*All.cpp' INCLUDES=src FOLDER=bullet \
    HEADERS='src/BulletCollision src/BulletDynamics src/LinearMath src/*.h' \
    CFLAGS=-DBT_USE_DOUBLE_PRECISION
}
