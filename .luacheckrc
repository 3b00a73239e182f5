-- A mode defines `mode`, and the functions that the server calls, as globals.
std = "lua54"
read_globals = {"game"}
allow_defined_top = true
ignore = {"131"}
max_line_length = 100
