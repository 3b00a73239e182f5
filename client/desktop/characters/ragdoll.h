// A driver's body as points joined by bones. Muscles draw it toward its pose in the seat until it
// goes limp. It is only drawn: it moves nothing else.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/sim/world.h"

namespace switchback::desktop {

// Of each pair, the left comes first.
enum BodyJoint : std::uint8_t {
  kHead,
  kChest,
  kPelvis,
  kElbows,
  kHands = 5,
  kKnees = 7,
  kFeet = 9,
  kJointCount = 11
};
using Skeleton = std::array<Vec3, kJointCount>;

struct Bone {
  std::size_t from = 0;
  std::size_t to = 0;
};
inline constexpr std::array<Bone, 10> kBones{{{kChest, kHead},
                                              {kPelvis, kChest},
                                              {kChest, kElbows},
                                              {kChest, kElbows + 1},
                                              {kElbows, kHands},
                                              {kElbows + 1, kHands + 1},
                                              {kPelvis, kKnees},
                                              {kPelvis, kKnees + 1},
                                              {kKnees, kFeet},
                                              {kKnees + 1, kFeet + 1}}};

// In the body's frame, in the driver's seat.
Skeleton seated_pose(const VehicleParams& params, bool astride = false);

class Ragdoll {
 public:
  static constexpr double kMuscleRate = 9;  // rad/s: a steady acceleration a sways it by a / this²

  Ragdoll(const Skeleton& pose, const BodyState& vehicle);

  // One tick, after the vehicle's.
  void ride(const BodyState& vehicle, double dt);
  // A jerk, in m/s, of the head and the chest.
  void flinch(const Vec3& velocity);
  // It goes limp, and leaves the seat with this much more velocity.
  void throw_out(const Vec3& velocity);
  // One tick, once it has been thrown.
  void tumble(const World& world, double dt);

  bool is_thrown() const { return thrown_; }
  // In the world, a share of the way through the last tick.
  Skeleton at(double fraction) const;

 private:
  void solve_bone_lengths();

  Skeleton pose_;
  Skeleton previous_;
  Skeleton positions_;
  Skeleton velocities_;
  Skeleton seat_;  // where the pose was, a tick ago
  bool thrown_ = false;
};

}  // namespace switchback::desktop
