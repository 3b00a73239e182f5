// Fetches a cargo and brings it home, and lies low when a patrol is near.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/ai/crew/briefing.h"
#include "common/ai/tactics/selectors.h"
#include "common/ai/tactics/wheelman.h"

namespace switchback {

class Hauler {
 public:
  explicit Hauler(Theater& theater) : theater_(&theater) {}

  // Once a tick. The briefing has a cargo, and the vehicle has a claw.
  Input drive(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman,
              std::optional<RadioLine>& says);
  // While it hides, the best first.
  std::span<const RatedPost> posts() const { return hiding_places_; }

 private:
  Input fetch(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman);
  Input travel(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman,
               const Destination& end);
  bool lies_low(const VehicleState& own, const Briefing& briefing);

  Theater* theater_;
  std::vector<RatedPost> hiding_places_;
  bool carrying_ = false;
  // Seconds.
  double stowing_for_ = 0;
  double off_route_for_ = 0;  // since it led where there is no way

  double lifting_for_ = 0;
  double hidden_for_ = 0;
  double until_hiding_ = 0;
};

}  // namespace switchback
