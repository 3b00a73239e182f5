// The names of shipped things, in the interface's language. Any other name stands for itself.
#pragma once

#include <string>

namespace switchback::desktop {

class Catalog;

// By its short name, or by the one in its file.
std::string vehicle_title(const Catalog& words, const std::string& name);
std::string vehicle_title(const std::string& name);
// A line on what a shipped vehicle is like, or else empty.
std::string vehicle_blurb(const std::string& name);
// By its short name, or by the one in its file.
std::string level_title(const std::string& name);
std::string mode_title(const std::string& name);

}  // namespace switchback::desktop
