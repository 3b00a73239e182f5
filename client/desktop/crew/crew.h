// The drivers that can be seen: on motorcycles, and in open cabs.
#pragma once

#include <map>

#include "client/desktop/crew/gaze.h"
#include "client/desktop/crew/ragdoll.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/scene/shown_tick.h"

namespace switchback::desktop {

class Crew {
 public:
  static constexpr double kRange = 120;  // m from the focus

  // Once for each tick, in order.
  void advance(const ShownTick& shown, const Vec3& focus);
  // Someone in a vehicle says a line of this many bytes, which sets how long it takes.
  void hear(VehicleId speaker, std::size_t bytes);
  void add_to(Scene& scene, double fraction) const;
  // Null unless the vehicle's driver is drawn.
  const Ragdoll* find(VehicleId vehicle) const;
  const Gaze* gaze_of(VehicleId vehicle) const;

 private:
  struct Member {
    Ragdoll body;
    ModelId model{};
    std::uint8_t respawns = 0;
    std::uint16_t damage = 0;
    Dents dents;
    bool is_traffic = false;  // and so on no list of players
    Tick seen = 0;
    Gaze gaze;
    Quat turn;  // the vehicle's
  };

  static void follow(const World& world, const VehicleState& state, Member& member);
  void listen(const ShownTick& shown, const VehicleState& state, Member& member) const;

  std::map<VehicleId, Member> members_;
  std::map<VehicleId, double> speakers_;  // with the seconds left of each line
};

}  // namespace switchback::desktop
