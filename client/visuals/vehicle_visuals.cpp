#include "client/visuals/vehicle_visuals.h"

#include <utility>

#include "client/visuals/models/dent_mesh.h"
#include "client/visuals/models/make_model.h"
#include "client/visuals/palette.h"
#include "common/core/assert.h"
#include "common/gear/arms/tool_geometry.h"

namespace switchback {
namespace {

constexpr double kLineWidth = 0.005;  // of the line's distance from the eye
// In rad/s, and slower than the real ones, which would only flicker.
constexpr double kRotorRate = 20;
constexpr double kFanRate = 26;
constexpr double kFanIdle = 0.3;  // of its full rate
constexpr int kRopeSegments = 12;
constexpr double kRopeWidth = 0.06;
constexpr Color kRopeColor{240, 200, 90};

PosedVehicle posed_at(const World& world, VehicleState state, const Pose& pose) {
  state.body.position = pose.position;
  state.body.orientation = pose.orientation;
  PosedVehicle posed{
      .state = state, .telemetry = world.inspect(state), .paint = player_color(state.id)};
  posed.joints = {.turret_yaw = state.turret.yaw,
                  .turret_pitch = state.turret.pitch,
                  .rudder = posed.telemetry.rudder_angle,
                  .steer = state.controls.steer,
                  .glows = state.stunts ? state.controls.boost && state.stunts->boost > 0
                                        : state.pad_ready_at == 0};
  return posed;
}

void ease_turret(JointAngles& joints, const TurretState& before, double fraction) {
  joints.turret_yaw = before.yaw + wrap_angle(joints.turret_yaw - before.yaw) * fraction;
  joints.turret_pitch = mix(before.pitch, joints.turret_pitch, fraction);
}

// A remote wheel's rotation is not replicated, so every drawn wheel turns by its spin.
void spin_parts(PosedVehicle& vehicle, const PosedVehicle& last, double elapsed) {
  Telemetry& telemetry = vehicle.telemetry;
  const Telemetry& before = last.telemetry;
  for (std::size_t i = 0; i < std::min(telemetry.wheels.size(), before.wheels.size()); ++i) {
    WheelTelemetry& wheel = telemetry.wheels[i];
    wheel.rotation = wrap_angle(before.wheels[i].rotation + wheel.spin * elapsed);
  }
  const double fan = mix(kFanIdle, 1, std::abs(vehicle.state.controls.throttle));
  vehicle.joints.fan = wrap_angle(last.joints.fan + kFanRate * fan * elapsed);
  vehicle.joints.rotor =
      wrap_angle(last.joints.rotor + kRotorRate * telemetry.rotor_speed * elapsed);
}

// The simulated wheel is on top of a step as soon as it meets it.
void ease_wheels(PosedVehicle& vehicle, const PosedVehicle& last, double elapsed) {
  if (vehicle.state.respawns != last.state.respawns || vehicle.state.model != last.state.model)
    return;
  for (std::size_t i = 0;
       i < std::min(vehicle.telemetry.wheels.size(), last.telemetry.wheels.size()); ++i) {
    double& height = vehicle.telemetry.wheels[i].hub.z;
    height =
        move_toward(last.telemetry.wheels[i].hub.z, height, VehicleVisuals::kWheelSpeed * elapsed);
  }
}

// `seconds` ago, had the body kept its motion.
Pose earlier(const BodyState& body, double seconds) {
  return {body.position - body.velocity * seconds,
          from_rotation_vector(body.angular_velocity * -seconds) * body.orientation};
}

}  // namespace

void VehicleVisuals::pose(const World& world, std::span<const ShownVehicle> vehicles,
                          FrameTime time) {
  SB_ASSERT(std::ranges::is_sorted(vehicles, {}, [](const auto& each) { return each.state.id; }));
  std::vector<PosedVehicle> next;
  next.reserve(vehicles.size());
  for (const ShownVehicle& shown : vehicles) {
    next.push_back(posed_at(world, shown.state, shown.pose(time.fraction)));
    ease_turret(next.back().joints, shown.before.turret, time.fraction);
    ArmStates& arms = next.back().state.arms;
    for (std::size_t i = 0; i < std::min(arms.size(), shown.before.arms.size()); ++i) {
      interpolate_tool(shown.before.arms[i], shown.state.arms[i], time.fraction, arms[i]);
    }
    if (const PosedVehicle* before = find(shown.state.id)) {
      spin_parts(next.back(), *before, time.elapsed);
      ease_wheels(next.back(), *before, time.elapsed);
    }
  }
  posed_ = std::move(next);
}

void VehicleVisuals::show_riders(std::span<const PlayerView> players,
                                 const std::function<bool(VehicleId)>& has_figure) {
  for (const PlayerView& player : players) {
    const PosedVehicle* vehicle = find(player.vehicle);
    if (vehicle == nullptr || vehicle->state.is_wrecked() ||
        (has_figure && has_figure(player.vehicle)))
      continue;
    posed_[static_cast<std::size_t>(vehicle - posed_.data())].joints.ridden = true;
  }
}

const PosedVehicle* VehicleVisuals::find(VehicleId id) const {
  const auto found = std::ranges::lower_bound(
      posed_, id, {}, [](const PosedVehicle& vehicle) { return vehicle.state.id; });
  return found != posed_.end() && found->state.id == id ? &*found : nullptr;
}

void VehicleVisuals::apply_paints(const GameValues& values) {
  for (PosedVehicle& vehicle : posed_) vehicle.paint = paint_of(values, vehicle.state.id);
}

void VehicleVisuals::add_vehicles(const World& world, MeshInstances& scene) {
  std::erase_if(dented_, [&](const auto& entry) {
    const PosedVehicle* vehicle = find(entry.first);
    return vehicle == nullptr || !vehicle->state.condition;
  });
  for (const PosedVehicle& vehicle : posed_) {
    const std::size_t first = scene.solids.size();
    const RenderModel& model = model_of(world, vehicle);
    // A pad with a model of its own is a pickup, which is gone while it cools down.
    if (vehicle.state.pad_ready_at != 0 && !model.glow) continue;
    model.add_instances(vehicle.pose(), vehicle.telemetry, vehicle.joints, vehicle.paint,
                        scene.solids);
    if (vehicle.state.condition)
      show_damage(world, vehicle, std::span(scene.solids).subspan(first));
    add_arms(world, *this, vehicle, scene.solids);
    if (vehicle.state.tow.link == TowLink::kRope) add_rope(world, vehicle, scene);
    for (MeshInstance& each : std::span(scene.solids).subspan(first))
      each.vehicle = vehicle.state.id;
  }
}

void VehicleVisuals::add_ghosts(const World& world, std::span<const Ghost> ghosts, FrameTime time,
                                MeshInstances& scene, const Vec3& eye) {
  const double behind = (1 - time.fraction) * world.tick_seconds();
  for (const Ghost& ghost : ghosts) {
    PosedVehicle posed = posed_at(world, ghost.state, earlier(ghost.state.body, behind));
    const Color color = band_color(ghost.band);
    if (const PosedVehicle* local = find(ghost.state.id)) {
      spin_parts(posed, *local, 0);
      posed.joints.ridden = local->joints.ridden;
      const Box space = Box{}.with(local->state.body.position).with(posed.state.body.position);
      const double range = std::max(distance_to(space, eye), 4.0);
      scene.add_line(local->state.body.position, posed.state.body.position, kLineWidth * range,
                     color);
    }
    const std::size_t first = scene.ghosts.size();
    model_of(world, posed)
        .add_instances(posed.pose(), posed.telemetry, posed.joints, color, scene.ghosts);
    add_arms(world, *this, posed, scene.ghosts);
    for (MeshInstance& instance : std::span(scene.ghosts).subspan(first)) {
      instance.tint = color;
      instance.vehicle = ghost.state.id;
    }
  }
}

void VehicleVisuals::add_likeness(const World& world, const PosedVehicle& like, const Pose& pose,
                                  Color color, MeshInstances& scene) const {
  const auto model = models_.find(like.state.model);
  if (model == models_.end()) return;
  PosedVehicle posed = posed_at(
      world, {.model = like.state.model, .kind = like.state.kind, .intangible = true}, pose);
  for (WheelTelemetry& wheel : posed.telemetry.wheels) wheel.steer_angle = wheel.rotation = 0;
  posed.joints.ridden = true;
  const std::size_t first = scene.ghosts.size();
  model->second.add_instances(pose, posed.telemetry, posed.joints, color, scene.ghosts);
  for (MeshInstance& instance : std::span(scene.ghosts).subspan(first)) instance.tint = color;
}

void VehicleVisuals::show_damage(const World& world, const PosedVehicle& vehicle,
                                 std::span<MeshInstance> instances) {
  if (vehicle.state.is_wrecked()) {
    const auto charred = [](std::uint8_t value) {
      return static_cast<std::uint8_t>(24 + value / 3);
    };
    for (MeshInstance& instance : instances)
      instance.tint = {charred(instance.tint.red), charred(instance.tint.green),
                       charred(instance.tint.blue)};
  }
  const Dents& dents = vehicle.state.condition->dents;
  if (dents.empty()) return;
  SharedMesh& body = instances.front().mesh;
  DentedBody& kept = dented_[vehicle.state.id];
  if (kept.whole != body || kept.dents != dents) {
    kept = {body, dents, dented(*body, world.spec(vehicle.state.model).chassis, dents)};
  }
  body = kept.mesh;
}

void VehicleVisuals::add_rope(const World& world, const PosedVehicle& towed,
                              MeshInstances& scene) const {
  const PosedVehicle* tug = find(towed.state.tow.tug);
  if (tug == nullptr) return;
  const VehicleSpec& tug_spec = world.spec(tug->state.model);
  const Vec3 from = tug->pose().frame().to_world(tug_spec.rear_eye());
  const Vec3 to = towed.pose().frame().to_world(world.spec(towed.state.model).front_eye());
  // Slack lies where the tug stands, and does not sink from sight.
  const double max_sag = std::max(tug_spec.rest_height + tug_spec.rear_eye().z - kRopeWidth, 0.0);
  // A parabola that sags by h over a span d is about d + 8 h² / (3 d) long.
  const double span = distance(from, to);
  const double slack = std::max(world.params(tug->state.model).towing.rope_length_m - span, 0.0);
  const double sag = std::sqrt(3 * span * slack / 8);
  const auto point = [&](double segments) {
    const double share = segments / kRopeSegments;
    return mix(from, to, share) - kUp * std::min(4 * sag * share * (1 - share), max_sag);
  };
  for (int i = 0; i < kRopeSegments; ++i) {
    scene.solids.push_back(
        stretched(unit_rod(), point(i), point(i + 1), {kRopeWidth, kRopeWidth}, kRopeColor));
  }
}

const RenderModel& VehicleVisuals::model_of(const World& world, const PosedVehicle& vehicle) {
  const ModelId id = vehicle.state.model;
  // Each edit in the tuning panel, and each reload of a file, is a new model.
  if (models_.size() >= kKeptModels && !models_.contains(id)) {
    std::erase_if(models_, [&](const auto& entry) {
      return std::ranges::none_of(
          posed_, [&](const PosedVehicle& each) { return each.state.model == entry.first; });
    });
  }
  RenderModel& model = models_[id];
  if (!model.body) model = make_model(world.params(id), world.spec(id), vehicle.telemetry);
  return model;
}

}  // namespace switchback
