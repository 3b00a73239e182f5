// The options of switchback-import track. docs/reference/import.md explains them.
#pragma once

#include <optional>
#include <string>

#include <vector>
#include "common/content/level/level_file.h"

namespace switchback::importer {

// In meters.
inline constexpr double kMinRoadWidth = 1;
inline constexpr double kMaxRoadWidth = 200;

struct TrackOptions {
  std::optional<std::string> columns;
  std::optional<std::string> line;
  bool reverse = false;
  bool open = false;
  bool closed = false;
  double scale = 1;
  std::optional<double> width;
  double verge = 4;
  double smooth = 0;
  std::optional<double> cell;
  std::optional<std::string> terrain;
  bool ignore_heights = false;
  bool no_bridges = false;
  bool bare = false;
  std::vector<std::string> without;
  int laps = Course{}.laps;
  int grid_places = RaceParams{}.grid_places;
};

}  // namespace switchback::importer
