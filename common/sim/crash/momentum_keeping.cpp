#include "common/sim/crash/momentum_keeping.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kSteepestFloor = 0.7;  // a normal's z, above which it is no wall's
constexpr double kSameWall = 0.95;      // cosine between two normals

Vec3 flat(const Vec3& v) { return {v.x, v.y, 0}; }

// The change along a wall's normal is what keeps the body out of the wall, so that stays.
void keep(const Actor& actor, const MomentumKeepingParams& params, const Touch* wall, double dt) {
  BodyState& body = actor.state->body;
  const Vec3 normal =
      wall == nullptr ? Vec3{} : normalized(flat(wall->normal)) * (wall->first == &actor ? 1 : -1);
  Vec3 change = flat(body.velocity - actor.start_velocity);
  change -= normal * dot(change, normal);
  body.velocity -= change - clamp_length(change, params.max_change_mps2 * dt);

  const Vec3& up = actor.frame.axes.up;
  const double spin = dot(body.angular_velocity, up);
  const Vec3 excess = up * (spin - clamp_abs(spin, radians(params.max_spin_deg_per_s)));
  body.angular_velocity -= excess;
  // The spin that was taken away had been clearing the corner that hit.
  if (wall != nullptr) {
    body.velocity +=
        normal * std::max(dot(cross(excess, wall->center - body.position), normal), 0.0);
  }
}

}  // namespace

void MomentumKeeping::apply(std::span<Actor> actors, std::span<const std::uint32_t> geared,
                            std::span<const Touch> touches, double dt) {
  if (geared.empty()) return;
  walls_.clear();
  for (const Touch& touch : touches) {
    if (!touch.is_joint() && (touch.impulse == 0 || std::abs(touch.normal.z) > kSteepestFloor))
      continue;
    for (const Actor* actor : {touch.first, touch.second}) {
      if (actor == nullptr || !actor->model->vehicle.params().momentum_keeping) continue;
      walls_.emplace_back(actor, &touch);
    }
  }
  std::ranges::sort(walls_);
  for (const std::uint32_t index : geared) {
    const Actor& actor = actors[index];
    const auto& params = actor.model->vehicle.params().momentum_keeping;
    VehicleState& vehicle = *actor.state;
    if (!params || !actor.active || vehicle.is_wrecked()) continue;
    const Touch* wall = nullptr;
    bool is_free = true;  // as opposed to wedged or tied
    for (const auto& [same, touch] :
         std::ranges::equal_range(walls_, &actor, {}, &decltype(walls_)::value_type::first)) {
      is_free = is_free && !touch->is_joint() &&
                (wall == nullptr || std::abs(dot(wall->normal, touch->normal)) > kSameWall);
      wall = touch;
      if (touch->closing_speed < params->least_hit_mps || touch->is_joint()) continue;
      vehicle.edit_condition().keeping_momentum = static_cast<float>(params->time_s);
    }
    if (is_free && vehicle.condition && vehicle.condition->keeping_momentum > 0)
      keep(actor, *params, wall, dt);
  }
}

}  // namespace switchback
