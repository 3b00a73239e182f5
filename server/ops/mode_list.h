// `--list-modes`, from which a menu or a script learns what this server can play.
#pragma once

#include <string>

namespace switchback {

// Each mode with its defaults, its options and their titles in each language.
std::string mode_list_json();

}  // namespace switchback
