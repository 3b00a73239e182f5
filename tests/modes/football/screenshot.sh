# shellcheck shell=bash
# Sourced by scripts/screenshots.
serve --mode football --ai 5
join 3
xdotool sleep 1.7 keydown w keydown Shift_L sleep 1.6 keyup w keyup Shift_L
