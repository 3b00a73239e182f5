// Makes the name that a client asks for fit to show, and tells when two names read the same.
#pragma once

#include <string>
#include <string_view>

namespace switchback {

// In Unicode's form NFC and at most kMaxNameSize bytes, with no invisible characters and only
// single spaces between words. Empty if nothing is left.
std::string visible_name(std::string_view name);

// Equal for visible names that differ only in case, width or style: Unicode's NFKC_Casefold.
std::string name_key(std::string_view name);

// Whether a visible name has the form of an AI driver's: "AI Alder" or "Patrol 3".
bool has_ai_form(std::string_view name);

}  // namespace switchback
