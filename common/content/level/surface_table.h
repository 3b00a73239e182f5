// The surfaces of one level: the built-in ones, as its file changes them, and those that it adds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/level/level_file.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// The color that stands for a surface in a surface map.
struct SurfaceMapColor {
  Vec3 color;
  std::uint8_t surface = 0;
};

class SurfaceTable {
 public:
  // The terrain's own surface gets index 0.
  SurfaceTable(const LevelFile& file, std::vector<Problem>& problems);

  const std::vector<Surface>& surfaces() const { return surfaces_; }
  // Of the terrain's own surface, and of those that have a table in the file.
  const std::vector<SurfaceMapColor>& map_colors() const { return map_colors_; }

  // An unknown name is a problem of `key`, and gets 0.
  std::uint8_t index_of(std::string_view name, const std::string& key,
                        std::vector<Problem>& problems) const;

 private:
  std::vector<Surface> surfaces_;
  std::vector<SurfaceMapColor> map_colors_;
};

}  // namespace switchback
