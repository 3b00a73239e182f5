# shellcheck shell=bash
# Sourced by scripts/screenshots.
serve --mode salvage --ai 4
join 13 --spectate
