// The ground under a track that has heights.
#pragma once

#include <string>
#include <vector>

#include "common/level/level.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/crossings.h"
#include "server/tools/import/track/track_file.h"

namespace switchback::importer {

// Land that rises and falls with the route, and passes under its bridges. Its samples are as many
// as the route is long, whatever its size.
HeightGrid land_around(const Route& route, const std::vector<Crossing>& crossings, Vec2 size);

// A level that an earlier import made of a terrain.
class ImportedTerrain {
 public:
  // From its level file, or its folder. Throws InputError.
  explicit ImportedTerrain(const std::string& path);

  // Turns the track's places into the terrain's. Refuses a track that does not lie on it.
  void locate(TrackFile& track, ImportJob& job) const;
  double height_at(Vec2 at) const { return level_.terrain.height_at(at); }
  // With cells that are small enough to cut a road into.
  HeightGrid part(Vec2 center, Vec2 size) const;

 private:
  Level level_;
};

}  // namespace switchback::importer
