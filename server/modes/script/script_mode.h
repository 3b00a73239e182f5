// A mode that a Lua script defines. See docs/guides/scripts.md.
#pragma once

#include <string>
#include <string_view>

#include "server/modes/match_settings.h"
#include "server/modes/registry.h"

namespace switchback {

// The list in the report, of all scripts.
inline constexpr std::string_view kScriptResults = "results";

// `path` is a script's, or that of a folder with a mode.lua. Throws InputError if it cannot be
// read. One with an error in it has the server's defaults, and plays once it has been mended.
ModeEntry script_mode(const std::string& path, const MatchSettings& settings);
ModeEntry shipped_script_mode(const std::string& name, std::string script, std::string catalogs);

}  // namespace switchback
