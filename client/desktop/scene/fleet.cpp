#include "client/desktop/scene/fleet.h"

#include <utility>

#include "client/desktop/scene/palette.h"

namespace switchback::desktop {
namespace {

constexpr double kLineWidth = 0.005;  // of the line's distance from the eye

PosedVehicle posed_at(const World& world, VehicleState state, const Pose& pose) {
  state.body.position = pose.position;
  state.body.orientation = pose.orientation;
  return {state, world.inspect(state)};
}

// A remote wheel's rotation is not replicated, so every drawn wheel turns by its spin.
void keep_turning(Telemetry& telemetry, const Telemetry& before, double elapsed) {
  for (std::size_t i = 0; i < std::min(telemetry.wheels.size(), before.wheels.size()); ++i) {
    WheelTelemetry& wheel = telemetry.wheels[i];
    wheel.rotation = wrap_angle(before.wheels[i].rotation + wheel.spin * elapsed);
  }
}

// `seconds` ago, had the body kept its motion.
Pose earlier(const BodyState& body, double seconds) {
  return {body.position - body.velocity * seconds,
          from_rotation_vector(body.angular_velocity * -seconds) * body.orientation};
}

}  // namespace

void Fleet::pose(const World& world, std::span<const ShownVehicle> vehicles, FrameTime time) {
  std::vector<PosedVehicle> next;
  next.reserve(vehicles.size());
  for (const ShownVehicle& shown : vehicles) {
    next.push_back(posed_at(world, shown.state, shown.pose(time.fraction)));
    if (const PosedVehicle* before = find(shown.state.id)) {
      keep_turning(next.back().telemetry, before->telemetry, time.elapsed);
    }
  }
  posed_ = std::move(next);
}

const PosedVehicle* Fleet::find(VehicleId id) const {
  const auto found = std::ranges::lower_bound(
      posed_, id, {}, [](const PosedVehicle& vehicle) { return vehicle.state.id; });
  return found != posed_.end() && found->state.id == id ? &*found : nullptr;
}

void Fleet::add_vehicles(const World& world, Scene& scene) {
  for (const PosedVehicle& vehicle : posed_) {
    model_of(world, vehicle)
        .add_pieces(vehicle.pose(), vehicle.telemetry, player_color(vehicle.state.id),
                    scene.solids);
  }
}

void Fleet::add_ghosts(const World& world, std::span<const Ghost> ghosts, FrameTime time,
                       Scene& scene) {
  const double behind = (1 - time.fraction) * world.tick_seconds();
  for (const Ghost& ghost : ghosts) {
    PosedVehicle posed = posed_at(world, ghost.state, earlier(ghost.state.body, behind));
    const Color color = band_color(ghost.band);
    if (const PosedVehicle* local = find(ghost.state.id)) {
      keep_turning(posed.telemetry, local->telemetry, 0);
      const Box space = Box{}.with(local->state.body.position).with(posed.state.body.position);
      const double range = std::max(distance_to(space, scene.view.eye.origin), 4.0);
      scene.add_line(local->state.body.position, posed.state.body.position, kLineWidth * range,
                     color);
    }
    model_of(world, posed).add_pieces(posed.pose(), posed.telemetry, color, scene.ghosts);
  }
}

const VehicleModel& Fleet::model_of(const World& world, const PosedVehicle& vehicle) {
  VehicleModel& model = models_[vehicle.state.model];
  if (!model.body) model = make_model(world.outline(vehicle.state.model), vehicle.telemetry);
  return model;
}

}  // namespace switchback::desktop
