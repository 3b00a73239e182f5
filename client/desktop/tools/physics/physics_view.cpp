// Shows the forces, contacts and shapes of the simulation, and the plans of the server's AI.
#include <algorithm>

#include "client/desktop/session/client_session.h"
#include "client/desktop/tools/physics/ai_figure.h"
#include "client/desktop/tools/physics/force_figure.h"
#include "client/desktop/tools/physics/friction_card.h"
#include "client/desktop/tools/physics/legend.h"
#include "client/desktop/tools/physics/shape_figure.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"
#include "client/replica/tuning_client.h"
#include "common/platform/log.h"
#include "common/sim/world.h"

namespace switchback::desktop::physics {
namespace {

constexpr std::size_t kMaxVehiclesShown = 12;
constexpr double kVehicleRange = 60;  // m from the followed one
constexpr Vec3 kSolidRange{12, 12, 6};
constexpr float kCardGap = 8;
// What the dial and the minimap take at the right, and what the tuning panel takes above them.
constexpr float kRoomForInstruments = 390;
constexpr float kRoomForTuning = 400 + ui::kMargin + kCardGap;
constexpr float kHintsHeight = 38;

// Where the row of key hints ends, or a little past it. The seat, bindings and language move it.
float end_of_hints(const SeatControls& post) {
  constexpr float kSpacing = 22;
  float end = ui::kMargin + kSpacing;
  for (const KeyHint& hint : key_hints_of(post)) {
    std::string text = ui::tr(hint.label);
    for (const Action key : hint.keys) text += " " + ui::key_name(key);
    end += ui::text_size(ui::Font::kSmall, text).x + kSpacing;
  }
  return end;
}

// The followed vehicle, or else the one nearest to the eye. Null if none is shown.
const ShownVehicle* focus_of(const ClientSession& session, const Vec3& eye) {
  if (const ShownVehicle* subject = session.replica().find(session.followed_vehicle()))
    return subject;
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
  explicit PhysicsView(bool open) : open_(open) {}

  void on_action(Action action, ClientSession& /*session*/) override {
    if (action != Action::kTogglePhysics) return;
    open_ = !open_;
    log::info("the physics view is {}", open_ ? "open" : "closed");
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
    const std::optional<AiDebugDraw>& sketch = replica.tuning_client().debug_draw();
    if (sketch)
      add_ai_drawing(*sketch, [&](VehicleId id) { return drawn_pose(replica, id); }, figure);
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
    draw_cards(followed, dt, scale, sketch && !sketch->allowed,
               end_of_hints(session.seat_controls()));
  }

 private:
  void draw_cards(const VehicleTrace* followed, double dt, double scale, bool ai_refused,
                  float hints_end) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float rightmost = std::max(screen.x - kRoomForInstruments - kLegendWidth, ui::kMargin);
    ImVec2 corner{std::min(std::max((screen.x - kLegendWidth) / 2, hints_end), rightmost),
                  screen.y - ui::kMargin};
    if (corner.x < hints_end) corner.y -= kHintsHeight;
    const std::optional<float> top = draw_legend(corner, scale, ai_refused, switches_);
    if (top && followed != nullptr && switches_.shows(Layer::kCircles)) {
      const float right = std::min(corner.x + kLegendWidth, screen.x - kRoomForTuning);
      draw_friction_card({right - kFrictionCardWidth, *top - kCardGap}, *followed, dt);
    }
  }

  bool open_;
  PhysicsSwitches switches_;
};

}  // namespace
}  // namespace switchback::desktop::physics

namespace switchback::desktop {

std::unique_ptr<Tool> make_physics_view(const ClientOptions& options) {
  return std::make_unique<physics::PhysicsView>(options.panels.contains(Panel::kPhysics));
}

}  // namespace switchback::desktop
