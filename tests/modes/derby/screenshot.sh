# shellcheck shell=bash
# Sourced by scripts/screenshots.
serve --mode derby --ai 9
join 15 --spectate
xdotool sleep 0.5 key --repeat 2 Tab
