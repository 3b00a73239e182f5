#include "common/vehicle/gear/gear_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

void check_arm(const ArmParams& arm, const std::string& key, Problems& problems) {
  if (distance(arm.pivot_m, arm.rest_m) > arm.reach_m) {
    problems.push_back({key + ".rest_m", fmt::format("is {:.2f} m from the pivot, beyond reach_m",
                                                     distance(arm.pivot_m, arm.rest_m))});
  }
  check_curve(arm.gain_by_inertia_kgm2, key + ".gain_by_inertia_kgm2", problems);
  if (std::ranges::any_of(arm.gain_by_inertia_kgm2, [](Vec2 point) { return point.y == 0; })) {
    problems.push_back({key + ".gain_by_inertia_kgm2", "a gain must be above 0"});
  }
  if (!arm.harpoon) return;
  check_curve(arm.harpoon->push_n, key + ".harpoon.push_n", problems);
  check_curve(arm.harpoon->pull_n, key + ".harpoon.pull_n", problems);
}

}  // namespace

void check_gear(const VehicleParams& params, Problems& problems) {
  for (std::size_t i = 0; i < params.arms.size(); ++i) {
    check_arm(params.arms[i], fmt::format("arm[{}]", i), problems);
  }
  for (std::size_t i = 0; i < params.hard_parts.size(); ++i) {
    if (length(params.hard_parts[i].facing) > 1e-6) continue;
    problems.push_back({fmt::format("hard_part[{}].facing", i), "must point somewhere"});
  }
  for (std::size_t i = 0; i < params.handling.grips.size(); ++i) {
    if (!params.handling.grips[i].points_m.empty()) continue;
    problems.push_back({fmt::format("handling.grip[{}].points_m", i), "needs a point"});
  }
  if (params.handling.felt_mass_kg > params.body.mass_kg) {
    problems.push_back({"handling.felt_mass_kg", "must not be above body.mass_kg"});
  }
}

}  // namespace switchback
