# shellcheck shell=bash
# Sourced by scripts/screenshots.
# A bot sets the server's best lap, and the player then chases its ghost.
serve --mode time-trial --level coast --ai 2
add_bots --count 1
sleep 60
await "${work:?}/server.log" 'time trial: Bot'
kill "${started[-1]:?}"
join 11.5
xdotool keydown w sleep 11 keyup w
