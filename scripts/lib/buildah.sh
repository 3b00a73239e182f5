# shellcheck shell=bash
# buildah, with a store of its own. Source it after common.sh.

# These settings need no kernel support beyond chroot, so they work inside another container.
in_store() { as_root buildah --root "${cache:?}/containers" --storage-driver vfs "$@"; }
in_container() { in_store run --isolation chroot "$1" -- "${@:2}"; }

# Usage: debian_image ARCHITECTURE. Prints the name of an image of bare Debian 12, which the first
# run makes. An empty architecture is this machine's.
debian_image() {
  local name=localhost/switchback-base${1:+-$1} archive work=switchback-base-$$
  "${root:?}/scripts/install" image || return
  if ! in_store inspect --type image "$name" &>/dev/null; then
    archive=$("$root/scripts/lib/base-image" "$@") &&
      in_store from --name "$work" scratch >&2 &&
      in_store config --arch "${1:-$(dpkg --print-architecture)}" "$work" &&
      in_store add --quiet "$work" "$archive" / &&
      in_store commit --quiet --rm "$work" "$name" >&2 || return
  fi
  echo "$name"
}

# Reads the output of `ldconfig -p`, and fails on what a server has no use for.
expect_headless() {
  if grep -E 'lib(E?GL|SDL|X11|epoxy|wayland|openal|asound|gdal)'; then
    fail "$1 has graphics, audio or GDAL libraries"
  fi
}
