#include "common/vehicle/vehicle_params.h"

#include <algorithm>

#include "common/vehicle/gear/gear_checks.h"
#include "common/vehicle/kinds/kinds.h"
#include "common/vehicle/parts/part_checks.h"

namespace switchback {
namespace {

void check_equipment(const VehicleParams& params, Problems& problems) {
  const auto seats = [&](SeatRole role) {
    return std::ranges::count(params.seats, role, &SeatParams::role);
  };
  if (seats(SeatRole::kDriver) > 1 || seats(SeatRole::kGunner) > 1) {
    problems.push_back({"seat", "a vehicle has at most one driver and one gunner"});
  }
  if (seats(SeatRole::kGunner) > 0 && !params.turret && params.arms.empty()) {
    problems.push_back({"seat", "a gunner needs a [turret] table or an [[arm]]"});
  }
  if (params.turret && params.turret->pitch_range_deg.x > params.turret->pitch_range_deg.y) {
    problems.push_back({"turret.pitch_range_deg", "the lowest angle comes first"});
  }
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
  return problems;
}

std::vector<Problem> find_implausible(const VehicleParams& params) {
  Problems doubts;
  doubt_body(params.body, doubts);
  std::visit([&]<class Params>(const Params& own) { Params::Kind::doubt(own, params, doubts); },
             params.kind);
  return doubts;
}

}  // namespace switchback
