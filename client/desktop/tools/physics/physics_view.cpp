// Shows the forces, contacts and shapes of the simulation, and the plans of the server's AI.
#include <algorithm>

#include "client/desktop/session/client_session.h"
#include "client/desktop/tools/physics/ai_figure.h"
#include "client/desktop/tools/physics/cards.h"
#include "client/desktop/tools/physics/trace_figure.h"
#include "client/desktop/tools/tool.h"
#include "common/sim/world.h"

namespace switchback::desktop {
namespace physics {
namespace {

constexpr std::size_t kMaxVehiclesShown = 12;
constexpr double kVehicleRange = 60;  // m from the followed one
constexpr Vec3 kSolidRange{12, 12, 6};

// The followed vehicle, or else the one nearest to the eye. Null if none is shown.
const ShownVehicle* focus_of(const ClientSession& session, const Vec3& eye) {
  if (const ShownVehicle* followed = session.replica().find(session.followed_vehicle()))
    return followed;
  const auto shown = session.replica().vehicles();
  const auto nearest = std::ranges::min_element(
      shown, {}, [&](const ShownVehicle& each) { return distance(each.state.body.position, eye); });
  return nearest != shown.end() ? &*nearest : nullptr;
}

// The replica does not step a vehicle that it interpolates, or that sleeps. So the vehicles around
// the center are woken and stepped as they are shown, in a world that shares the replica's content.
StepTrace trace_around(const Replica& replica, const Vec3& center, const Vec3& eye) {
  const auto range = [&](const VehicleState& each) { return distance(each.body.position, center); };
  WorldState state{replica.tick()};
  for (const ShownVehicle& shown : replica.vehicles()) {
    if (range(shown.state) < kVehicleRange) state.vehicles.emplace_back(shown.state).asleep = false;
  }
  std::ranges::sort(state.vehicles, {}, range);
  state.vehicles.resize(std::min(state.vehicles.size(), kMaxVehiclesShown));
  std::ranges::sort(state.vehicles, {}, &VehicleState::id);
  World world = replica.world()->empty_copy();
  world.restore(state);
  StepTrace trace{eye, Box::around(center, kSolidRange)};
  world.step(&trace);
  return trace;
}

std::optional<Pose> drawn_pose(const Replica& replica, VehicleId vehicle) {
  const ShownVehicle* shown = replica.find(vehicle);
  return shown != nullptr ? std::optional(shown->pose(replica.fraction())) : std::nullopt;
}

class PhysicsView final : public Tool {
 public:
  explicit PhysicsView(const ClientOptions& options)
      : options_(options), open_(options.panels.contains(Panel::kPhysics)) {}

  void on_action(Action action, ClientSession& /*session*/) override {
    if (action == Action::kTogglePhysics) open_ = !open_;
  }

  void on_tick(ClientSession& session) override {
    // The layers from the paths on are the server's.
    session.replica().tuning_client().want_debug_draw(
        open_ && (switches_.layers >> number_of(Layer::kPaths)).any());
  }

  void draw(ClientSession& session, const View& view) override {
    if (!open_ || session.replica().world() == nullptr) return;
    const Replica& replica = session.replica();
    const ShownVehicle* focus = focus_of(session, view.eye.origin);
    const StepTrace trace = focus != nullptr
                                ? trace_around(replica, focus->state.body.position, view.eye.origin)
                                : StepTrace{};
    const double dt = replica.world()->tick_seconds();
    const auto found = std::ranges::find(
        trace.vehicles, focus != nullptr ? focus->state.id : kNoVehicle, &VehicleTrace::id);
    const VehicleTrace* followed = found != trace.vehicles.end() ? &*found : nullptr;
    const double scale = followed != nullptr ? force_scale(*followed->model, switches_.zoom) : 0;

    Figure figure;
    const std::optional<AiDebugDraw>& drawing = replica.tuning_client().debug_draw();
    if (drawing)
      add_ai_drawing(*drawing, [&](VehicleId id) { return drawn_pose(replica, id); }, figure);
    if (followed != nullptr && switches_.shows(Layer::kShapes)) {
      add_solids(trace.solids, followed->frame.origin, figure);
    }
    // A trace is of a whole tick, and a frame falls between two.
    for (const VehicleTrace& vehicle : trace.vehicles) {
      Figure own;
      add_shapes(vehicle, view.eye.origin, own);
      add_contact_points(vehicle, own);
      if (&vehicle == followed || switches_.others) add_forces(vehicle, dt, scale, own);
      figure.add_moved(own, vehicle.frame, drawn_pose(replica, vehicle.id).value().frame());
    }
    paint_figure(figure, switches_.layers, view);
    const bool is_top_taken = options_.panels.contains(Panel::kTuning) ||
                              options_.panels.contains(Panel::kNetwork) ||
                              options_.connection.link.value_or(LinkSpec{}) != LinkSpec{};
    draw_cards(followed, dt, scale, drawing && !drawing->allowed, is_top_taken, switches_);
  }

 private:
  const ClientOptions& options_;
  bool open_;
  PhysicsSwitches switches_;
};

}  // namespace
}  // namespace physics

std::unique_ptr<Tool> make_physics_view(const ClientOptions& options) {
  return std::make_unique<physics::PhysicsView>(options);
}

}  // namespace switchback::desktop
