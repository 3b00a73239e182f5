#include "client/bots/options.h"

#include <gtest/gtest.h>

#include <set>
#include <utility>

namespace switchback {
namespace {

TEST(BotProfiles, EachBehaviorMeetsEveryVehicleAndLink) {
  const std::vector<std::string> vehicles{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
  BotOptions options{.behaviors = {RoamBehavior::kCruise, RoamBehavior::kSwerve, RoamBehavior::kRam,
                                   RoamBehavior::kChurn}};
  for (const double rtt : {0, 1, 2, 3, 4}) options.links.push_back({.rtt_ms = rtt});
  std::set<std::pair<RoamBehavior, std::string>> with_vehicles;
  std::set<std::pair<RoamBehavior, double>> with_links;
  for (std::size_t index = 0; index < 40; ++index) {
    const BotProfile profile = profile_of(index, vehicles, options);
    with_vehicles.emplace(profile.behavior, profile.vehicle);
    with_links.emplace(profile.behavior, profile.link.value().rtt_ms);
  }
  EXPECT_EQ(with_vehicles.size(), 4U * 10);
  EXPECT_EQ(with_links.size(), 4U * 5);
}

}  // namespace
}  // namespace switchback
