// Finds words in free-form names, such as those that artists give to nodes and materials.
#pragma once

#include <initializer_list>
#include <string_view>

namespace switchback {

// Whether a name such as "FrontWheels_02" has one of these lowercase words, or its plural. A word
// that ends in "*" may go on with any letters.
bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace switchback
