#include "client/desktop/characters/ragdoll.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr double kMuscleDamping = 0.45;  // of critical
constexpr double kMaxSway = 0.3;         // m
constexpr double kLimbRadius = 0.1;      // m
constexpr double kGroundFriction = 0.7;
constexpr int kBonePasses = 6;

// From the middle of the head: it, the chest, the pelvis, and the left elbow, hand, knee and foot.
using HalfPose = std::array<Vec3, 7>;
constexpr HalfPose kAtTheWheel{{{},
                                {-0.06, 0, -0.24},
                                {-0.04, 0, -0.68},
                                {0.16, 0.26, -0.38},
                                {0.46, 0.15, -0.22},
                                {0.4, 0.13, -0.56},
                                {0.78, 0.13, -0.74}}};
constexpr HalfPose kAstride{{{},
                             {-0.1, 0, -0.2},
                             {-0.44, 0, -0.55},
                             {0.06, 0.31, -0.39},
                             {0.3, 0.29, -0.44},
                             {-0.06, 0.24, -0.73},
                             {-0.3, 0.23, -1.08}}};

// These hold on to the vehicle.
bool is_planted(std::size_t joint) {
  return joint == kPelvis || joint == kHands || joint == kHands + 1 || joint >= kFeet;
}

}  // namespace

Skeleton seated_pose(const VehicleParams& params, bool astride) {
  const std::vector<SeatParams> seats = seats_of(params);
  const auto seat = std::ranges::find(seats, SeatRole::kDriver, &SeatParams::role);
  SB_ASSERT(seat != seats.end());
  Vec3 head = seat->at_m;
  if (astride && params.seats.empty()) head = component_product({0.06, 0, 1.1}, params.body.size_m);
  head = to_body_frame(params.body, head);
  const HalfPose& half = astride ? kAstride : kAtTheWheel;
  Skeleton pose;
  for (std::size_t joint = 0; joint < kJointCount; ++joint) {
    const bool is_limb = joint >= kElbows;
    const double side = is_limb && (joint - kElbows) % 2 == 1 ? -1 : 1;
    pose[joint] = head + component_product(half[is_limb ? kElbows + (joint - kElbows) / 2 : joint],
                                           {1, side, 1});
  }
  return pose;
}

Ragdoll::Ragdoll(const Skeleton& pose, const BodyState& vehicle) : pose_(pose) {
  for (std::size_t i = 0; i < kJointCount; ++i) {
    previous_[i] = seat_[i] = positions_[i] = vehicle.frame().to_world(pose[i]);
    velocities_[i] = vehicle.velocity_at(positions_[i]);
  }
}

// The velocities are the body's own, so it sways by how the seat's have changed. The positions are
// carried along, so that a correction of the vehicle is no jolt.
void Ragdoll::ride(const BodyState& vehicle, double dt) {
  const Frame frame = vehicle.frame();
  previous_ = positions_;
  Skeleton free;
  for (std::size_t i = 0; i < kJointCount; ++i) {
    const Vec3 seat = frame.to_world(pose_[i]);
    const Vec3 seat_velocity = vehicle.velocity_at(seat);
    Vec3 sway = positions_[i] - seat_[i];
    Vec3 rate = velocities_[i] - seat_velocity + (frame.axes.up - kUp) * (kGravity * dt);
    rate = (rate - sway * (square(kMuscleRate) * dt)) /
           (1 + 2 * kMuscleDamping * kMuscleRate * dt + square(kMuscleRate * dt));
    sway = is_planted(i) ? Vec3{} : clamp_length(sway + rate * dt, kMaxSway);
    seat_[i] = seat;
    free[i] = positions_[i] = seat + sway;
    velocities_[i] = seat_velocity + (is_planted(i) ? Vec3{} : rate);
  }
  solve_bone_lengths();
  for (std::size_t i = 0; i < kJointCount; ++i) velocities_[i] += (positions_[i] - free[i]) / dt;
}

void Ragdoll::flinch(const Vec3& velocity) {
  velocities_[kHead] += velocity;
  velocities_[kChest] += velocity * 0.6;
}

void Ragdoll::throw_out(const Vec3& velocity) {
  thrown_ = true;
  for (Vec3& each : velocities_) each += velocity;
  flinch(velocity * 0.4);
}

void Ragdoll::tumble(const World& world, double dt) {
  SB_ASSERT(thrown_);
  previous_ = positions_;
  for (std::size_t i = 0; i < kJointCount; ++i) {
    positions_[i] += (velocities_[i] - kUp * (world.level().gravity * dt)) * dt;
  }
  solve_bone_lengths();
  for (std::size_t i = 0; i < kJointCount; ++i) {
    Vec3& place = positions_[i];
    const double floor =
        world.ground_height({place.xy(), previous_[i].z}).value_or(place.z - 1) + kLimbRadius;
    if (place.z < floor && floor < previous_[i].z + 3 * kLimbRadius) {
      const Vec3 slid{place.x - previous_[i].x, place.y - previous_[i].y, 0};
      place -= clamp_length(slid, kGroundFriction * (floor - place.z));
      place.z = floor;
    } else if (place.z < floor && world.cast(previous_[i], place)) {
      place = {previous_[i].x, previous_[i].y,
               std::max(place.z, world.level().terrain.height_at(place.xy()) + kLimbRadius)};
    }
    velocities_[i] = (place - previous_[i]) / dt;
  }
}

Skeleton Ragdoll::at(double fraction) const {
  Skeleton shown;
  for (std::size_t i = 0; i < kJointCount; ++i)
    shown[i] = mix(previous_[i], positions_[i], fraction);
  return shown;
}

void Ragdoll::solve_bone_lengths() {
  const auto join = [&](std::size_t a, std::size_t b, double min_share) {
    const double span = distance(pose_[a], pose_[b]);
    const Vec3 apart = positions_[b] - positions_[a];
    const double excess = length(apart) - std::clamp(length(apart), min_share * span, span);
    const double weight_a = !thrown_ && is_planted(a) ? 0 : 1;
    const double weight_b = !thrown_ && is_planted(b) ? 0 : 1;
    const Vec3 move = normalized(apart) * (excess / std::max(weight_a + weight_b, 1.0));
    positions_[a] += move * weight_a;
    positions_[b] -= move * weight_b;
  };
  for (int pass = 0; pass < kBonePasses; ++pass) {
    for (const Bone& bone : kBones) join(bone.from, bone.to, 1);
    // So that a limp body does not fold flat on itself.
    join(kPelvis, kHead, 0.9);
    if (thrown_) join(kKnees, kKnees + 1, 0.6);
  }
}

}  // namespace switchback::desktop
