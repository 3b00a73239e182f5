#include "server/modes/course.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/platform/log.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

bool suits_ground(const World& world, ModelId model, Vec2 at) {
  const MovementDomain domain = world.spec(model).domain;
  const bool is_water = world.level().water_height_at(at) > world.ground_height(at);
  return world.level().terrain.covers(at) && (domain == MovementDomain::kLandAndWater ||
                                              is_water == (domain == MovementDomain::kWater));
}

const char* obstacle_to_racing(const World& world, ModelId model) {
  const VehicleSpec& spec = world.spec(model);
  if (spec.anchored) return "cannot_move";
  for (const SpawnPoint& place : world.level().course->grid) {
    if (place.kind == kind_name(world.params(model))) return nullptr;
    if (place.kind.empty() && spec.domain != MovementDomain::kAir &&
        suits_ground(world, model, place.at)) {
      return nullptr;
    }
  }
  return "no_grid_place";
}

std::shared_ptr<const Racetrack> checked_track(const World& world,
                                               std::span<const ModelId> models) {
  const Level& level = world.level();
  if (!level.course) throw InputError(fmt::format("the level \"{}\" has no [race]", level.name));
  if (std::ranges::all_of(
          models, [&](ModelId model) { return obstacle_to_racing(world, model) != nullptr; }))
    throw InputError("none of the vehicles on offer can race from this level's grid");
  auto track = std::make_shared<const Racetrack>(*level.find_route(level.course->route),
                                                 level.course->checkpoints);
  if (const auto stray = track->stray_checkpoint()) {
    log::warning("the route does not pass forward through race.checkpoint[{}], so AI cannot finish",
                 *stray);
  }
  return track;
}

void show_gantries(const Level& level, GameValues& values) {
  const Course& course = *level.course;
  if (course.has_gantries) return;
  const auto add = [&](const Checkpoint& line, std::string_view name) {
    values.put(kOfWorld, hud::Gate{line.at, line.heading_deg, line.width, true}, name);
  };
  add(course.checkpoints.front(), "start");
  if (!level.find_route(course.route)->closed) add(course.checkpoints.back(), "finish");
}

hud::NextGates gates_ahead(const Level& level, std::size_t next_checkpoint) {
  constexpr std::size_t kGatesAhead = 6;
  const Course& course = *level.course;
  const bool closed = level.find_route(course.route)->closed;
  const std::size_t count = course.checkpoints.size();
  const std::size_t next = next_checkpoint % count;
  hud::NextGates ahead;
  for (std::size_t i = next; i < next + kGatesAhead && (closed || i < count); ++i) {
    const Checkpoint& gate = course.checkpoints[i % count];
    const bool has_gantry = i % count == 0 || (!closed && i + 1 == count);
    ahead.gates.push_back({gate.at, gate.heading_deg, gate.width, has_gantry});
  }
  return ahead;
}

}  // namespace switchback
