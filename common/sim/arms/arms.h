// Cranes and harpoons. For one tick each tool is an actor of its own, after all the vehicles, and
// then it is folded back into its owner's state.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/sim/arms/limb.h"
#include "common/sim/broadphase.h"
#include "common/sim/collisions.h"

namespace switchback {

class Arms {
 public:
  // Appends the tools of the `geared` among the actors, which are all vehicles.
  void unfold(std::span<const std::uint32_t> geared, std::vector<Actor>& actors, double gravity,
              double dt);
  // Makes and breaks holds.
  void take_hold(std::span<const BodyPair> near, double dt, const ArmNews& news);
  // Each tool with its owner and its load, for sleep.
  void add_pairs(std::vector<BodyPair>& pairs) const;
  // Before the vehicles are driven, so that their tires feel the arms.
  void pull(double dt, const ArmNews& news);
  // Whether one of them holds the other, and so does not collide with it.
  bool are_joined(const BodyPair& pair) const {
    return pair.second >= vehicle_count_ &&
           limbs_[pair.second - vehicle_count_].load == &actors_[pair.first];
  }
  // After the vehicles are driven.
  void add_joints(Collisions& collisions, double dt);
  // After the bodies have moved.
  void fold() const;

 private:
  void find_loads();
  void shift_mass();
  void return_weight(double dt);

  std::span<Actor> actors_;
  std::size_t vehicle_count_ = 0;
  std::vector<Limb> limbs_;
  std::vector<VehicleState> tools_;
  std::vector<BodyPair> by_tool_;  // each tool, with a vehicle near it
  std::vector<Actor*> near_;
};

}  // namespace switchback
