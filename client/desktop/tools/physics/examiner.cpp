#include "client/desktop/tools/physics/examiner.h"

#include "client/desktop/tools/physics/friction.h"
#include "common/core/scalar.h"
#include "common/core/workers.h"
#include "common/sim/crash/affliction.h"
#include "common/sim/ground_probe.h"
#include "common/sim/towing.h"

namespace switchback::desktop::physics {
namespace {

constexpr double kSamePoint = 1e-6;  // m

// Each float by itself and without its drag, so that all it gives is buoyancy.
std::vector<Force> buoyancy_of(const Stage& stage, const Actor& actor, double dt) {
  const Water* water = stage.level().water_at(actor.frame.origin.xy());
  if (water == nullptr) return {};
  const BodyModel unit{.inverse_mass = 1};
  const Basis& axes = actor.frame.axes;
  std::vector<Force> forces;
  for (Float part : actor.model->vehicle.floats()) {
    part.drag_area = {};
    const Vec3 at = actor.frame.to_world(part.center);
    Surroundings around{.environment = {stage.level().gravity}};
    around.water_depths.push_back(water->surface_at(at.xy(), stage.time()) - at.z);
    StepContext step{
        .dt = dt,
        .body = unit,
        .controls = actor.last_controls,
        .last_controls = actor.last_controls,
        .around = around,
        .telemetry = nullptr,
        .world_up = axes.to_local(kUp),
        .start = {axes.to_local(actor.start_velocity), axes.to_local(actor.start_spin)}};
    if (apply_water({part}, step) && part.volume > 0) {
      forces.push_back({at, axes.to_world(step.next.velocity) / dt});
    }
  }
  return forces;
}

// `level` is what the wheel would stand on if no other vehicle were there.
std::optional<Vec2> limit_of(const Tire& tire, const WheelTelemetry& wheel, const Actor& actor,
                             const GroundSample& level) {
  if (!wheel.on_ground || level.contacts == 0 ||
      distance(actor.frame.to_world(level.point), wheel.contact_point) > kSamePoint) {
    return std::nullopt;
  }
  const Vec3 velocity = actor.start_velocity +
                        cross(actor.start_spin, wheel.contact_point - actor.frame.origin) -
                        actor.frame.axes.to_world(level.velocity);
  return friction_limit(tire, wheel, {dot(velocity, wheel.along), dot(velocity, wheel.across)},
                        level.friction);
}

// The change in momentum, less every force that has a name.
Vec3 remaining_force(const Reading& reading, const Actor& actor, double gravity, double dt) {
  const Vec3 change = actor.state->body.velocity - actor.start_velocity -
                      actor.frame.axes.to_world(actor.pull.velocity);
  Vec3 rest = (change / dt + kUp * gravity) * actor.model->vehicle.body().mass;
  for (const WheelReading& wheel : reading.wheels) {
    const WheelTelemetry& at = wheel.telemetry;
    rest -= at.normal * at.load + at.along * wheel.force.x + at.across * wheel.force.y;
  }
  for (const Force& lift : reading.buoyancy) rest -= lift.force;
  return rest;
}

}  // namespace

std::vector<Reading> Examiner::examine(const World& world, std::vector<VehicleState> vehicles,
                                       Tick tick) {
  const double dt = world.tick_seconds();
  stage_.set_time(tick, dt);
  // Tuning makes a new model with every edit.
  std::erase_if(models_, [&](const auto& model) {
    return std::ranges::find(vehicles, model.first, &VehicleState::model) == vehicles.end();
  });
  std::vector<Actor> actors;
  for (VehicleState& vehicle : vehicles) {
    const auto model = models_.try_emplace(vehicle.model, world.params(vehicle.model)).first;
    actors.emplace_back(model->second, vehicle, dt).active = true;
  }
  Towing towing;
  towing.prepare(actors, dt);

  std::vector<Reading> readings;
  std::vector<Reaction> reactions;
  for (Actor& actor : actors) {
    std::vector<const Actor*> neighbors;
    for (const Actor& other : actors) {
      if (&other != &actor && other.bounds.overlaps(actor.bounds)) neighbors.push_back(&other);
    }
    readings.push_back(drive(actor, neighbors, dt, reactions));
  }
  for (const Reaction& reaction : reactions) {
    reaction.on->apply_impulse(reaction.impulse, reaction.at);
  }
  collisions_.clear();
  for (auto first = actors.begin(); first != actors.end(); ++first) {
    for (Actor& second : std::span(first + 1, actors.end())) {
      if (first->bounds.overlaps(second.bounds))
        finder_.find_between(*first, second, dt, collisions_);
    }
  }
  for (Actor& actor : actors) finder_.find_with_level(stage_, actor, dt, collisions_);
  towing.add_touches(collisions_);
  solver_.solve(actors, collisions_.touches(), collisions_.points(), dt, Workers());
  read_contacts(actors, dt, readings);
  return readings;
}

Reading Examiner::drive(Actor& actor, std::span<const Actor* const> neighbors, double dt,
                        std::vector<Reaction>& reactions) const {
  Reading reading{.vehicle = actor.state->id, .model = actor.model, .frame = actor.frame};
  const VehicleModel& model = actor.model->vehicle;
  // No force moves these.
  if (actor.state->rail || model.outline().anchored) return reading;

  VehicleState aimed = *actor.state;
  Probes probes;
  model.aim(aimed, actor.frame.axes, dt, probes);
  GroundSamples level;
  probe_ground(stage_, actor, {}, probes, dt, level);
  Telemetry telemetry;
  (actor.state->condition ? drive_afflicted : drive_vehicle)(stage_, actor, neighbors, dt,
                                                             reactions, &telemetry);

  const std::vector<Tire> tires = tires_in_use(model, *actor.state);
  for (std::size_t i = 0; i < telemetry.wheels.size(); ++i) {
    const WheelTelemetry& wheel = telemetry.wheels[i];
    reading.wheels.push_back({wheel, probes[i],
                              Vec2{wheel.along_impulse, wheel.across_impulse} * (1 / dt),
                              limit_of(tires.at(i), wheel, actor, level[i])});
  }
  reading.buoyancy = buoyancy_of(stage_, actor, dt);
  reading.thrust_and_drag = remaining_force(reading, actor, stage_.level().gravity, dt);
  return reading;
}

void Examiner::read_contacts(std::span<const Actor> actors, double dt,
                             std::span<Reading> readings) {
  for (const Touch& touch : collisions_.touches()) {
    const auto points = collisions_.points().subspan(touch.first_point, touch.point_count);
    const double least_gap = std::ranges::min(points, {}, &ContactPoint::gap).gap;
    std::vector<Vec3> places;
    Vec3 normal;
    for (const ContactPoint& point : points) {
      if (point.gap > std::max(least_gap, 0.0) + kContactMargin) continue;
      places.push_back(point.on_first);
      normal += point.normal;
    }
    Force push{touch.center, normalized(normal) * (touch.impulse / dt)};
    if (touch.link == TowLink::kHitch) {
      // The solver finds only the change from the last tick's.
      const auto& last = touch.first->state->tow.force;
      push = {points[0].on_first, Vec3{last[0], last[1], last[2]} + touch.hitch_force};
    } else if (touch.impulse == 0) {
      continue;
    }
    const auto note = [&](const Actor* actor, const Force& force) {
      Reading& reading = readings[static_cast<std::size_t>(actor - actors.data())];
      reading.contact_points.insert(reading.contact_points.end(), places.begin(), places.end());
      reading.contact_forces.push_back(force);
    };
    note(touch.first, {touch.link ? points[0].on_first : push.at, push.force});
    if (touch.second != nullptr) note(touch.second, {push.at, -push.force});
  }
}

}  // namespace switchback::desktop::physics
