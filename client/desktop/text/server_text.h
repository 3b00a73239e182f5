// What a server says, in the user's language: its mode's texts, whose catalogs come as game values,
// and its coded reasons.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "client/desktop/text/catalog.h"
#include "common/core/error_code.h"
#include "proto/values/game_values.h"
#include "proto/values/hud.h"

namespace switchback::desktop {

inline constexpr std::size_t kMaxModeText = 200;  // bytes

// Gives what stands for a placeholder such as {distance}, from its name.
using PlaceholderResolver = std::function<std::string(std::string_view)>;

// From the catalog of `language`, or else the English one, or else the key. A server is not
// trusted, so the result is printable and cut short, and arguments are never read as placeholders.
std::string mode_text(const GameValues& values, Language language, const hud::Text& text,
                      const PlaceholderResolver& resolve);
std::string reason_text(const Catalog& catalog, const Reason& reason);
// A table of texts by key, or null.
const Value& mode_catalog(const GameValues& values, Language language);

}  // namespace switchback::desktop
