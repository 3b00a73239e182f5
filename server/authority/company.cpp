// Finds the vehicles that move with one.
#include <algorithm>

#include "proto/state/carrying.h"
#include "server/authority/host.h"

namespace switchback {

void find_company(const Host& host, const VehicleState& vehicle, std::size_t most,
                  std::vector<VehicleState>& company) {
  const auto placed = [&](const VehicleState& each) {
    return PlacedOutline{each.body, host.world.outline(each.model)};
  };
  const auto add = [&](const VehicleState& other) {
    if (company.size() < most && std::ranges::count(company, other.id, &VehicleState::id) == 0) {
      company.push_back(other);
    }
  };
  company.assign(1, vehicle);
  for (std::size_t i = 0; i < company.size() && company.size() < most; ++i) {
    const VehicleState member = company[i];
    const double reach = placed(member).outline.radius + host.largest_radius;
    for (const VehicleState& other : host.world.state().vehicles) {
      if (other.tow.tug == member.id || member.tow.tug == other.id) {
        add(other);
      } else if (length_squared(other.body.position - member.body.position) < reach * reach) {
        if (carries(placed(other), placed(member)) || carries(placed(member), placed(other))) {
          add(other);
        }
      }
    }
  }
}

}  // namespace switchback
