# shellcheck shell=bash
# Sourced by scripts/screenshots.
# A player who joins a race among AI drivers gets a new one, from the back of the grid.
serve --mode race --ai 7
join 2.5
