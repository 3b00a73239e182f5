#include "client/desktop/effects/effects.h"

#include "client/desktop/effects/scrapes.h"
#include "common/gear/guns/turret_geometry.h"
#include "common/vehicle/readout.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr double kFullDensityRange = 35;  // m
constexpr double kMaxJump = 1;            // m in a tick, beyond what the speed explains
// A correction can part two vehicles that have just met, and they meet again within this time.
constexpr double kSameCrashSeconds = 0.5;
constexpr double kGroundReach = 0.25;  // m from a surface, within which a point is on it
constexpr double kTracerTime = 0.07;   // s
constexpr double kTracerWidth = 0.07;  // m
constexpr Color kTracerColor{255, 226, 150};
constexpr double kMinSmokeDamage = 0.5;  // of full damage

SurfaceEffects terrain_effects(const Level& level, Vec2 at) {
  return surface_effects_of(level.surfaces[level.terrain.surface_at(at)]);
}

EmissionPoint over_terrain(const Level& level, const Vec3& at, const Vec3& velocity) {
  return {at, velocity, level.terrain.height_at(at.xy())};
}

// From each side of the bow and the stern.
void spray_from_hull(const Level& level, const BodyState& body, const Box& hull, double time,
                     ParticleEmitter& emitter) {
  const Frame frame = body.frame();
  for (const double side : {-1.0, 1.0}) {
    for (const auto& [x, outward] : {std::pair{0.55 * hull.max.x, 1.0}, {hull.min.x, 0.3}}) {
      Vec3 at = frame.to_world({x, side * 0.85 * hull.max.y, hull.min.z});
      const Water* water = level.water_at(at.xy());
      if (water == nullptr) continue;
      const double surface = water->surface_at(at.xy(), time);
      if (surface > at.z + (hull.max.z - hull.min.z) + kGroundReach) continue;  // it has sunk
      at.z = surface;
      emitter.spray({at, body.velocity_at(at), surface}, frame.axes.left * (side * outward));
    }
  }
}

void emit_landing(const Level& level, const BodyState& body, const Landing& landing,
                  ParticleEmitter& emitter) {
  Vec3 at = landing.position;
  if (landing.on_water) at.z = level.water_height_at(at.xy()).value_or(at.z);
  const EmissionPoint source{at + kUp * kGroundReach, {body.velocity.x, body.velocity.y, 0}, at.z};
  if (landing.on_water) {
    emitter.splash(source, landing.speed);
  } else if (at.z < level.terrain.height_at(at.xy()) + kGroundReach) {
    emitter.ground_impact(source, landing.speed, terrain_effects(level, at.xy()));
  }
}

// Nothing for a vehicle that has none, or that is too high or at rest.
std::optional<Downwash> downwash_of(const World& world, const VehicleState& state,
                                    const Telemetry& telemetry) {
  const VehicleSpec& spec = world.spec(state.model);
  if (!spec.downwash) return std::nullopt;

  const Level& level = world.level();
  const Vec3& at = state.body.position;
  const double ground = world.ground_height(under(at)).value_or(level.terrain.height_at(at.xy()));
  const double floor = std::max(ground, level.water_height_at(at.xy()).value_or(ground));
  const double height = at.z - spec.rest_height - floor;
  const double strength = readout_of(world.params(state.model), state, telemetry).downwash *
                          saturate(1 - height / spec.downwash->reach);
  if (strength <= 0 || at.z <= floor) return std::nullopt;
  return Downwash{{at.x, at.y, floor}, spec.downwash->radius, strength, floor > ground};
}

void emit_damage_smoke(const ShownTick& shown, const VehicleState& state,
                       ParticleEmitter& emitter) {
  const double damage = state.is_wrecked() ? 1 : state.condition->damage_share();
  if (damage < kMinSmokeDamage) return;
  const Box& chassis = shown.world->spec(state.model).chassis;
  const Vec3 at = state.body.frame().to_world({0.6 * chassis.max.x, 0, chassis.center().z});
  emitter.smoke(over_terrain(shown.world->level(), at, state.body.velocity),
                (damage - kMinSmokeDamage) / (1 - kMinSmokeDamage));
}

}  // namespace

void Effects::advance(const Replica& replica, VehicleId subject) {
  if (replica.world() == nullptr) return;
  const ShownVehicle* followed = replica.find(subject);
  const Vec3 focus =
      followed != nullptr ? followed->state.body.position : replica.camera().value_or(Vec3{});
  advance(shown_by(replica), focus);
}

void Effects::advance(const ShownTick& shown, const Vec3& focus) {
  tick_seconds_ = shown.world->tick_seconds();
  level_time_ = static_cast<double>(shown.tick) * tick_seconds_;
  now_ += tick_seconds_;
  // The next frames fall after the tick before this one.
  particles_.drop_expired(now_ - tick_seconds_);
  marks_.drop_expired(now_ - tick_seconds_);
  for (const ShownVehicle& vehicle : shown.vehicles) {
    const double range = distance(vehicle.state.body.position, focus);
    if (range > kRange) continue;
    ParticleEmitter emitter{particles_, random_, now_, tick_seconds_,
                            kFullDensityRange / std::max(range, kFullDensityRange)};
    if (vehicle.state.condition) emit_damage_smoke(shown, vehicle.state, emitter);
    if (!vehicle.state.asleep) emit_for_vehicle(shown, vehicle, emitter);
  }
  crew_.advance(shown, focus);
  std::erase_if(tracers_, [&](const Tracer& tracer) { return now_ - tracer.birth_time > 1; });
  landings_.drop_stale(now_);
  std::erase_if(skid_trails_, [&](const auto& entry) { return entry.second.time < now_; });
  std::erase_if(crash_times_,
                [&](const auto& entry) { return now_ - entry.second > kSameCrashSeconds; });
  for (const Event& event : shown.events) {
    event.type == EventType::kCollision ? emit_collision(shown, event) : note(shown, event);
  }
}

void Effects::add_to(Scene& scene, double fraction) const {
  const double time = now_ - (1 - fraction) * tick_seconds_;
  scene.sprites = particles_.sprites(scene.view, time);
  scene.skids = marks_.skids(scene.view, time);
  for (const Tracer& tracer : tracers_) {
    const double age = std::max(time - tracer.birth_time, 0.0) / kTracerTime;
    if (age >= 1) continue;
    scene.solids.push_back(stretched(glowing_rod(), mix(tracer.from, tracer.to, age), tracer.to,
                                     {kTracerWidth, kTracerWidth}, kTracerColor));
  }
  crew_.add_to(scene, fraction);
}

Effects::SkidTrail& Effects::skid_trail_of(const ShownVehicle& vehicle) {
  const VehicleState& state = vehicle.state;
  SkidTrail& trail = skid_trails_[state.id];
  const double jump =
      distance(trail.position + state.body.velocity * tick_seconds_, state.body.position);
  if (vehicle.teleported || trail.respawns != state.respawns || jump > kMaxJump) trail = {};
  trail.time = now_;
  trail.position = state.body.position;
  trail.respawns = state.respawns;
  return trail;
}

void Effects::emit_for_vehicle(const ShownTick& shown, const ShownVehicle& vehicle,
                               ParticleEmitter& emitter) {
  const World& world = *shown.world;
  const Level& level = world.level();
  const VehicleState& state = vehicle.state;
  if (state.rail) return;  // no tire carries it
  const Telemetry telemetry = world.inspect(state);
  if (world.spec(state.model).wheels) {
    SkidTrail& trail = skid_trail_of(vehicle);
    for (std::size_t i = 0; i < telemetry.wheels.size(); ++i) {
      emit_for_tire(level, state.body, telemetry.wheels[i], trail.ends[i], emitter);
    }
  } else if (telemetry.on_water) {
    spray_from_hull(level, state.body, world.spec(state.model).chassis, level_time_, emitter);
  }
  if (const std::optional<Downwash> wash = downwash_of(world, state, telemetry)) {
    emitter.downwash(*wash, state.body.velocity, terrain_effects(level, wash->center.xy()));
  }
  if (const std::optional<Landing> landing = landings_.update(state, telemetry, now_)) {
    emit_landing(level, state.body, *landing, emitter);
  }
  emit_scrapes(shown, state, emitter);
}

void Effects::emit_scrapes(const ShownTick& shown, const VehicleState& state,
                           ParticleEmitter& emitter) {
  const Level& level = shown.world->level();
  for (const auto& [at, force, on_terrain] : scrapes_of(shown, state)) {
    if (is_on_mover(level, at)) continue;  // the speed may be the deck's own
    const EmissionPoint source = over_terrain(level, at, state.body.velocity_at(at));
    const SurfaceEffects ground = terrain_effects(level, at.xy());
    if (on_terrain && !ground.is_hard()) {
      emitter.tire(source, source.velocity, force, ground);
    } else {
      emitter.scrape_sparks(source, force);
    }
  }
}

void Effects::emit_for_tire(const Level& level, const BodyState& body, const WheelTelemetry& wheel,
                            SkidMarks::End& end, ParticleEmitter& emitter) {
  const Frame frame = body.frame();
  const Vec3 hub = frame.to_world(wheel.hub);
  const double water = level.water_height_at(hub.xy()).value_or(hub.z - 2 * wheel.radius);
  const bool wet = water > hub.z - wheel.radius;
  if (wet && water < hub.z + 2 * wheel.radius) {
    emitter.spray({{hub.x, hub.y, water}, body.velocity_at(hub), water},
                  frame.axes.left * sign(wheel.hub.y));
  }
  if (wet || !wheel.on_ground || wheel.surface >= level.surfaces.size()) {
    end.reset();
    return;
  }
  // Under the hub: the contact itself jumps from one edge of the tread to the other.
  const Vec3 at = hub - wheel.normal * dot(hub - wheel.contact_point, wheel.normal);
  const Vec3 velocity = body.velocity_at(at);
  const SurfaceEffects ground = surface_effects_of(level.surfaces[wheel.surface]);
  const double slide = slide_intensity(wheel, velocity, ground);
  emitter.tire({at + wheel.normal * (0.4 * wheel.radius), velocity, at.z},
               tread_velocity(wheel, velocity), slide, ground);
  if ((slide > 0 || end) && is_on_mover(level, at)) {
    end.reset();  // the deck would leave its marks in the air
    return;
  }
  const Vec3 left = normalized(cross(wheel.normal, velocity), wheel.across);
  marks_.extend(
      end, {at, left * std::max(0.55 * wheel.width, 0.08), ground.mark_opacity * std::sqrt(slide)},
      ground.mark_color, now_);
}

void Effects::emit_collision(const ShownTick& shown, const Event& event) {
  const World& world = *shown.world;
  const ShownVehicle* first = shown.find(event.vehicle);
  if (first == nullptr) return;
  // The heavier one decides, so that a car sheds no sparks on a traffic cone.
  const auto mass = [&](const ShownVehicle* each) {
    return world.params(each->state.model).body.mass_kg;
  };
  const ShownVehicle* second = shown.find(event.other);
  const ShownVehicle* heavier = second != nullptr && mass(second) > mass(first) ? second : first;
  if (world.spec(heavier->state.model).is_prop) return;
  if (!crash_times_.emplace(std::minmax(event.vehicle, event.other), now_).second) return;

  const Level& level = world.level();
  const Vec3& at = event.position;
  if (level.water_height_at(at.xy()).value_or(at.z) > at.z) return;
  const EmissionPoint source = over_terrain(level, at, heavier->state.body.velocity);
  const double delta_v = event.impulse / mass(heavier);
  const SurfaceEffects ground = terrain_effects(level, at.xy());
  ParticleEmitter emitter{particles_, random_, now_, tick_seconds_};
  if (second == nullptr && at.z < source.floor + kGroundReach && !ground.is_hard()) {
    emitter.ground_impact(source, delta_v, ground);
  } else {
    emitter.sparks(source, delta_v);
  }
}

void Effects::note(const ShownTick& shown, const Event& event) {
  const ShownVehicle* vehicle = shown.find(event.vehicle);
  if (vehicle == nullptr) return;
  const VehicleState& state = vehicle->state;
  const VehicleParams& params = shown.world->params(state.model);
  const Level& level = shown.world->level();
  ParticleEmitter emitter{particles_, random_, now_, tick_seconds_};
  if (event.type == EventType::kStab) emitter.sparks(over_terrain(level, event.position, {}), 4);
  if (event.type == EventType::kWreck)
    emitter.explosion(over_terrain(level, state.body.position, state.body.velocity), 1);
  if (event.type != EventType::kShot || !params.turret || !params.turret->gun) return;

  const Frame barrel = barrel_pose(params, state.turret.yaw, state.turret.pitch).frame();
  const Vec3 muzzle =
      state.body.frame().to_world(barrel.to_world(kForward * params.turret->barrel_length_m));
  const double size = saturate(params.turret->gun->blow_ns / 40'000);
  tracers_.push_back({muzzle, event.position, now_});
  emitter.explosion(over_terrain(level, muzzle, state.body.velocity), size / 4);
  if (distance(muzzle, event.position) <
      0.98 * params.turret->gun->range_m - params.turret->barrel_length_m) {
    emitter.explosion(over_terrain(level, event.position, {}), size);
  }
}

bool Effects::is_on_mover(const Level& level, const Vec3& point) {
  for (std::size_t i = 0; i < level.movers.size(); ++i) {
    const Mover& mover = level.movers[i];
    if (i == mover_bounds_.size()) {
      Box& bounds = mover_bounds_.emplace_back();
      for (const Vec3& vertex : mover.mesh.vertices) bounds = bounds.with(vertex);
    }
    const Vec3 local = mover.pose_at(level_time_).frame().to_local(point);
    if (distance_to(mover_bounds_[i], local) < kGroundReach) return true;
  }
  return false;
}

}  // namespace switchback::desktop
