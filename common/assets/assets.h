// The files under common/assets, as the build compiled them in.
#pragma once

#include <span>
#include <string_view>

namespace switchback {

struct Asset {
  std::string_view path;  // such as "vehicles/sedan.toml"
  std::string_view bytes;
};

// In order of path.
std::span<const Asset> embedded_assets();

}  // namespace switchback
