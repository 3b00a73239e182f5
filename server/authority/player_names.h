// Makes the name that a client asks for fit to show, and tells when two names read the same.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace switchback {

// In Unicode's form NFC and at most kMaxNameSize bytes, with no invisible characters and only
// single spaces between words. Empty if nothing is left.
std::string visible_name(std::string_view name);

// Equal for visible names that differ only in case, width or style, or in Cyrillic and Greek
// letters that look like Latin ones.
std::string name_key(std::string_view name);

// "AI Alder" for the first.
std::string opponent_name(std::size_t index);

// Whether a visible name has the form of an AI driver's: "AI Alder" or "Patrol 3".
bool has_ai_form(std::string_view name);

}  // namespace switchback
