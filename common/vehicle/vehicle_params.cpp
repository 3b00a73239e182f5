#include "common/vehicle/vehicle_params.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/vehicle/kinds/kinds.h"
#include "common/vehicle/parts/part_checks.h"

namespace switchback {
namespace {

void check_arm(const ArmParams& arm, const std::string& key, Problems& problems) {
  problems.add_if(distance(arm.pivot_m, arm.rest_m) > arm.reach_m, key + ".rest_m",
                  "is {:.2f} m from the pivot, beyond reach_m", distance(arm.pivot_m, arm.rest_m));
  check_curve(arm.gain_by_inertia_kgm2, key + ".gain_by_inertia_kgm2", problems);
  if (std::ranges::any_of(arm.gain_by_inertia_kgm2, [](Vec2 point) { return point.y == 0; })) {
    problems.add(key + ".gain_by_inertia_kgm2", "a gain must be above 0");
  }
  if (!arm.harpoon) return;
  check_curve(arm.harpoon->push_n, key + ".harpoon.push_n", problems);
  check_curve(arm.harpoon->pull_n, key + ".harpoon.pull_n", problems);
}

void check_gear(const VehicleParams& params, Problems& problems) {
  for (std::size_t i = 0; i < params.arms.size(); ++i) {
    check_arm(params.arms[i], fmt::format("arm[{}]", i), problems);
  }
  for (std::size_t i = 0; i < params.hard_parts.size(); ++i) {
    if (length(params.hard_parts[i].facing) > 1e-6) continue;
    problems.add(fmt::format("hard_part[{}].facing", i), "must point somewhere");
  }
  for (std::size_t i = 0; i < params.handling.grips.size(); ++i) {
    if (!params.handling.grips[i].points_m.empty()) continue;
    problems.add(fmt::format("handling.grip[{}].points_m", i), "needs a point");
  }
  problems.add_if(
      params.pad && (!std::holds_alternative<LooseParams>(params.kind) || !params.seats.empty()),
      "pad", "needs kind = \"loose\", and no seat");
  problems.add_if(params.handling.felt_mass_kg > params.body.mass_kg, "handling.felt_mass_kg",
                  "must not be above body.mass_kg");
}

void check_equipment(const VehicleParams& params, Problems& problems) {
  const auto seats = [&](SeatRole role) {
    return std::ranges::count(params.seats, role, &SeatParams::role);
  };
  problems.add_if(seats(SeatRole::kDriver) > 1 || seats(SeatRole::kGunner) > 1, "seat",
                  "a vehicle has at most one driver and one gunner");
  problems.add_if(seats(SeatRole::kGunner) > 0 && !params.turret && params.arms.empty(), "seat",
                  "a gunner needs a [turret] table or an [[arm]]");
  problems.add_if(
      params.turret && params.turret->pitch_range_deg.x > params.turret->pitch_range_deg.y,
      "turret.pitch_range_deg", "the lowest angle comes first");
}

}  // namespace

std::string_view kind_name(const VehicleParams& params) {
  return std::visit([]<class Params>(const Params& /*own*/) { return Params::kName; }, params.kind);
}

std::vector<SeatParams> seats_of(const VehicleParams& params) {
  const std::optional<SeatRole> usual = std::visit(
      []<class Params>(const Params& /*own*/) { return Params::Kind::kDefaultSeat; }, params.kind);
  if (!params.seats.empty() || !usual) return params.seats;
  return {{*usual, kUp * (0.8 * params.body.size_m.z)}};
}

std::vector<Problem> find_problems(const VehicleParams& params) {
  Problems problems;
  check_body(params.body, problems);
  check_equipment(params, problems);
  check_gear(params, problems);
  std::visit([&]<class Params>(const Params& own) { Params::Kind::check(own, params, problems); },
             params.kind);
  return problems.found;
}

std::vector<Problem> find_implausible(const VehicleParams& params) {
  Problems warnings;
  if (params.pad) return {};  // its mass means nothing
  check_body_plausibility(params.body, warnings);
  std::visit([&]<class Params>(
                 const Params& own) { Params::Kind::check_plausibility(own, params, warnings); },
             params.kind);
  return warnings.found;
}

}  // namespace switchback
