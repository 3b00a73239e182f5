// Where a track crosses itself, and the bridges that take it over. The road must have evenly spaced
// points.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/line_cleanup.h"

namespace switchback::importer {

struct Crossing {
  std::array<std::size_t, 2> points{};  // of the earlier pass, and of the later
  double overlap = 0;                   // meters along either, each way, on which they overlap
  double way_round = 0;                 // from one pass to the other, the shorter way
};

// A small loop, or two passes that nearly run together, are no crossing.
std::vector<Crossing> find_crossings(const Route& route, const ImportJob& job);

// Raises the higher pass of each, or else the later, until a truck fits under it.
void raise_bridges(const std::vector<Crossing>& crossings, Route& route, ImportJob& job);

// Where two passes overlap with no room for a bridge, raises the lower to the level of the higher.
void level_overlaps(Route& route);

}  // namespace switchback::importer
