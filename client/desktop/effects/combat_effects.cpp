// The effects of shots, stabs and wrecks, and the smoke of damage.
#include "client/desktop/effects/effects.h"

#include "common/core/scalar.h"
#include "common/gear/guns/turret_geometry.h"

namespace switchback::desktop {
namespace {

constexpr double kTracerTime = 0.07;   // s
constexpr double kTracerWidth = 0.07;  // m
constexpr Color kTracerColor{255, 226, 150};
constexpr double kSmokesFrom = 0.5;  // of full damage

}  // namespace

void Effects::note(const ShownTick& shown, const Event& event) {
  const ShownVehicle* vehicle = shown.find(event.vehicle);
  if (vehicle == nullptr) return;
  const VehicleState& state = vehicle->state;
  const VehicleParams& params = shown.world->params(state.model);
  const auto source_at = [&](const Vec3& at, const Vec3& velocity) {
    return EmissionPoint{at, velocity, shown.world->level().terrain.height_at(at.xy())};
  };
  ParticleEmitter emitter{particles_, random_, now_, tick_};
  if (event.type == EventType::kStab) emitter.sparks(source_at(event.position, {}), 4);
  if (event.type == EventType::kWreck)
    emitter.explosion(source_at(state.body.position, state.body.velocity), 1);
  if (event.type != EventType::kShot || !params.turret || !params.turret->gun) return;

  const Frame barrel = barrel_pose(params, state.turret.yaw, state.turret.pitch).frame();
  const Vec3 muzzle =
      state.body.frame().to_world(barrel.to_world(kForward * params.turret->barrel_length_m));
  const double size = saturate(params.turret->gun->blow_ns / 40'000);
  tracers_.push_back({muzzle, event.position, now_});
  emitter.explosion(source_at(muzzle, state.body.velocity), size / 4);
  if (distance(muzzle, event.position) <
      0.98 * params.turret->gun->range_m - params.turret->barrel_length_m) {
    emitter.explosion(source_at(event.position, {}), size);
  }
}

void Effects::emit_damage_smoke(const ShownTick& shown, const VehicleState& state,
                                ParticleEmitter& emitter) {
  const double damage = state.is_wrecked() ? 1 : state.condition->damage_share();
  if (damage < kSmokesFrom) return;
  const Box& chassis = shown.world->spec(state.model).chassis;
  const Vec3 at = state.body.frame().to_world({0.6 * chassis.max.x, 0, chassis.center().z});
  emitter.smoke({at, state.body.velocity, shown.world->level().terrain.height_at(at.xy())},
                (damage - kSmokesFrom) / (1 - kSmokesFrom));
}

void Effects::add_tracers(Scene& scene, double time) const {
  for (const Tracer& tracer : tracers_) {
    const double age = std::max(time - tracer.birth_time, 0.0) / kTracerTime;
    if (age >= 1) continue;
    scene.solids.push_back(stretched(glowing_rod(), mix(tracer.from, tracer.to, age), tracer.to,
                                     {kTracerWidth, kTracerWidth}, kTracerColor));
  }
}

}  // namespace switchback::desktop
