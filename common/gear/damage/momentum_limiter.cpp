// For a short time after a hit, caps a vehicle's spin and its change in velocity.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/gear/damage/damage_module.h"

namespace switchback {
namespace {

constexpr double kSteepestFloor = 0.7;  // a normal's z, above which it is no wall's
constexpr double kSameWall = 0.95;      // cosine between two normals

Vec3 flat(const Vec3& v) { return {v.x, v.y, 0}; }

// The change along a wall's normal is what keeps the body out of the wall, so that stays.
void limit_change(const SimBody& body, const MomentumKeepingParams& params,
                  const ContactManifold* wall, double dt) {
  BodyState& motion = body.motion();
  const Vec3 normal =
      wall == nullptr ? Vec3{} : normalized(flat(wall->normal)) * (wall->first == &body ? 1 : -1);
  Vec3 change = flat(motion.velocity - body.start_velocity);
  change -= normal * dot(change, normal);
  motion.velocity -= change - clamp_length(change, params.max_change_mps2 * dt);

  const Vec3& up = body.frame.axes.up;
  const double spin = dot(motion.angular_velocity, up);
  const Vec3 excess = up * (spin - clamp_abs(spin, radians(params.max_spin_deg_per_s)));
  motion.angular_velocity -= excess;
  // The spin that was taken away had been clearing the corner that hit.
  if (wall != nullptr) {
    motion.velocity +=
        normal * std::max(dot(cross(excess, wall->center - motion.position), normal), 0.0);
  }
}

}  // namespace

void DamageModule::limit_momentum_changes(StepData& step) {
  walls_.clear();
  for (const ContactManifold& manifold : step.contacts.manifolds()) {
    if (!manifold.is_joint() &&
        (manifold.impulse == 0 || std::abs(manifold.normal.z) > kSteepestFloor))
      continue;
    for (const SimBody* body : {manifold.first, manifold.second}) {
      if (body == nullptr || !body->params().momentum_keeping) continue;
      walls_.emplace_back(body, &manifold);
    }
  }
  std::ranges::sort(walls_);
  for (const std::uint32_t index : users) {
    const SimBody& body = step.bodies[index];
    const auto& params = body.params().momentum_keeping;
    VehicleState& vehicle = *body.state;
    if (!params || !body.active || vehicle.is_wrecked()) continue;
    const ContactManifold* wall = nullptr;
    bool is_free = true;  // as opposed to wedged or tied
    for (const auto& [same, manifold] :
         std::ranges::equal_range(walls_, &body, {}, &decltype(walls_)::value_type::first)) {
      is_free = is_free && !manifold->is_joint() &&
                (wall == nullptr || std::abs(dot(wall->normal, manifold->normal)) > kSameWall);
      wall = manifold;
      if (manifold->closing_speed < params->least_hit_mps || manifold->is_joint()) continue;
      vehicle.edit_condition().keeping_momentum = static_cast<float>(params->time_s);
    }
    if (is_free && vehicle.condition && vehicle.condition->keeping_momentum > 0)
      limit_change(body, *params, wall, step.dt);
  }
}

}  // namespace switchback
