// Scans the keys of a TOML file, to tell ours from others, such as a password file that is named by
// mistake. Messages quote only ours. This goes by lines, so that it also works on a file with bad
// syntax.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace switchback {

// The key that a line starts with: "a" of `a = 1`, `"a".b = 1` or `[[a]]`. Empty if there is none.
std::string_view leading_key(std::string_view line);

// Visits each line of a file that has a leading key. Throws InputError if the bytes are not text.
void for_each_keyed_line(
    std::string_view bytes, const std::string& file,
    const std::function<void(std::string_view key, std::string_view line)>& visit);

// Whether a file sets `format` to a number, and has a typical one of `keys`, which are paths such
// as "body.mass_kg". That is one at the top other than `name`, or one with an underscore.
bool has_format_of(std::string_view bytes, const std::string& file,
                   std::span<const std::string> keys);

}  // namespace switchback
