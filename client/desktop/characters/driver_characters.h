// The drivers that can be seen: on motorcycles, and in open cabs.
#pragma once

#include <map>

#include "client/desktop/characters/head_look_at.h"
#include "client/desktop/characters/ragdoll.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/scene/shown_tick.h"

namespace switchback::desktop {

class DriverCharacters {
 public:
  static constexpr double kRange = 120;  // m from the focus

  // Once for each tick, in order.
  void advance(const ShownTick& shown, const Vec3& focus);
  // The driver of a vehicle says a line of this many bytes, which sets how long it takes.
  void start_speaking(VehicleId speaker, std::size_t bytes);
  void add_to(Scene& scene, double fraction) const;
  // Null unless the vehicle's driver is drawn.
  const Ragdoll* find(VehicleId vehicle) const;
  const HeadLookAt* gaze_of(VehicleId vehicle) const;

 private:
  struct Character {
    Ragdoll body;
    ModelId model{};
    std::uint8_t respawns = 0;
    std::uint16_t damage = 0;
    Dents dents;
    bool is_traffic = false;  // and so on no list of players
    Tick seen = 0;            // the last in which it was shown
    HeadLookAt look_at;
    Quat vehicle_orientation;
    Color shirt;
  };

  static void update_body(const World& world, const VehicleState& state, Character& character);
  void look_at_speaker(const ShownTick& shown, const VehicleState& state,
                       Character& character) const;

  std::map<VehicleId, Character> characters_;
  std::map<VehicleId, double> speakers_;  // with the seconds left of each line
};

}  // namespace switchback::desktop
