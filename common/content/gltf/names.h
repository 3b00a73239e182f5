// The names that artists give to nodes and materials.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace switchback::gltf {

// Whether a name such as "FrontWheels_02" has one of these lowercase words, or its plural. A word
// that ends in "*" may go on with any letters.
bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

// For a name that is not among a model's: the nearest, if any is near, and then all of them.
std::string suggest_name(std::string_view typed, std::span<const std::string_view> names);

}  // namespace switchback::gltf
