// The steps that bake the tables of a level file into a level. Each adds what is wrong to
// `problems`, and finds files relative to `level_path`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/content/level/level_file.h"
#include "common/content/level/surface_table.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// A level that has only its terrain, with its patches, and whatever a generator puts on it. With
// problems, the terrain may have no samples.
Level bake_terrain(const LevelFile& file, const std::string& level_path,
                   const SurfaceTable& surfaces, std::vector<Problem>& problems);

// Fills in the terrain, the water, the spawn points, the parked vehicles and the routes "road" and
// "jump". A seed gives the same bits on every machine.
Level generate_valley(std::uint64_t seed, const SurfaceTable& table,
                      std::vector<Problem>& problems);

// Parked vehicles and traffic. Their paths become relative to the working directory.
void add_vehicles(const LevelFile& file, const std::string& level_path, Level& level,
                  std::vector<Problem>& problems);

// Solids stand on the level's terrain, so this comes after all that shapes it.
void add_solids(std::span<const SolidParams> solids, const SurfaceTable& surfaces, Level& level,
                std::vector<Problem>& problems);

// A triangle's color is that of its surface, so the level gains shades of the surfaces it has.
void add_meshes(std::span<const MeshParams> meshes, const std::string& level_path,
                const SurfaceTable& surfaces, Level& level, std::vector<Problem>& problems);

// Scatters solid trees and rocks, if the file asks for them. They keep clear of everything else, so
// this comes last, and only for a level with no problems.
void add_vegetation(const VegetationParams& params, Level& level, std::vector<Problem>& problems);

}  // namespace switchback
