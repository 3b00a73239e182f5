// Finds and checks the vehicles that a level file parks or sends along its routes.
#include <fmt/core.h>

#include <cstddef>
#include <optional>

#include "common/content/level/bake_steps.h"
#include "common/content/level/vehicle_file_cache.h"
#include "common/level/rail_line.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {
namespace {

constexpr int kMaxTraffic = 4000;

bool can_ride_rails(const VehicleParams& params) {
  const VehicleModel model(params);
  const VehicleSpec& spec = model.spec();
  return spec.top_speed > 0 && model.resting_probes().size() >= 2 &&
         (spec.domain == MovementDomain::kLand || spec.domain == MovementDomain::kLandAndWater);
}

void check_room(const RailTraffic& traffic, const Route& route, const VehicleParams& params,
                const std::string& key, std::vector<Problem>& problems) {
  const double meters = RailLine(route, false).length();
  const auto room = static_cast<int>(meters / (2 * params.body.size_m.x));
  if (traffic.count <= room) return;
  problems.push_back(
      {key + ".count", fmt::format("a route of {:.0f} m has room for {} of these", meters, room)});
}

void resolve_traffic(const std::string& level_path, Level& level, std::vector<Problem>& problems) {
  VehicleFileCache vehicles(level_path, problems);
  int total = 0;
  for (std::size_t i = 0; i < level.traffic.size(); ++i) {
    RailTraffic& stream = level.traffic[i];
    const std::string key = fmt::format("traffic[{}]", i);
    const std::optional<VehicleParams>& params = vehicles.resolve(stream.vehicle, key + ".vehicle");
    const Route* route = level.find_route(stream.route);
    total += stream.count;
    if (total > kMaxTraffic && total - stream.count <= kMaxTraffic) {
      problems.push_back(
          {key + ".count", fmt::format("a level has at most {} vehicles of traffic", kMaxTraffic)});
    }
    if (route == nullptr) {
      problems.push_back({key + ".route", "is not the name of a route of this level"});
    } else if (params && !can_ride_rails(*params)) {
      problems.push_back({key + ".vehicle", "traffic must drive on land, under its own power"});
    } else if (params && route->points.size() >= 2) {
      check_room(stream, *route, *params, key, problems);
    }
  }
}

}  // namespace

void add_vehicles(const LevelFile& file, const std::string& level_path, Level& level,
                  std::vector<Problem>& problems) {
  if (!file.parked.empty()) level.parked = file.parked;  // in place of a generator's
  VehicleFileCache vehicles(level_path, problems);
  for (std::size_t i = 0; i < file.parked.size(); ++i) {
    if (!level.terrain.covers(level.parked[i].at)) {
      problems.push_back({fmt::format("parked[{}].at_m", i), "lies outside the terrain"});
    }
    vehicles.resolve(level.parked[i].vehicle, fmt::format("parked[{}].vehicle", i));
  }
  level.traffic = file.traffic;
  resolve_traffic(level_path, level, problems);
}

}  // namespace switchback
