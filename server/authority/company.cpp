// Finds the vehicles that move with one.
#include <algorithm>

#include "proto/state/carrying.h"
#include "server/authority/host.h"

namespace switchback {

void find_company(const Host& host, const Survey& survey, const VehicleState& vehicle,
                  std::size_t most, std::vector<std::uint32_t>& company) {
  const std::vector<VehicleState>& all = host.world.state().vehicles;
  const auto placed = [&](std::uint32_t index) {
    return PlacedOutline{all[index].body, host.world.outline(all[index].model)};
  };
  const auto add = [&](std::uint32_t index) {
    if (std::ranges::count(company, index) == 0) company.push_back(index);
  };
  company.assign(1, static_cast<std::uint32_t>(&vehicle - all.data()));
  for (std::size_t i = 0; i < company.size() && company.size() < most; ++i) {
    const std::uint32_t index = company[i];
    const PlacedOutline member = placed(index);
    const double reach = member.outline.radius + host.largest_radius;
    const auto known = std::ssize(company);
    for (const Survey::Link& link : survey.links_of(index)) add(link.second);
    survey.for_each_near(member.body.position, reach, [&](const Whereabouts& near) {
      if (near.index == index) return;
      if (length_squared(near.position - member.body.position) >= reach * reach) return;
      const PlacedOutline other = placed(near.index);
      if (carries(other, member) || carries(member, other)) add(near.index);
    });
    std::sort(company.begin() + known, company.end());
  }
  company.resize(std::min(company.size(), most));
}

}  // namespace switchback
