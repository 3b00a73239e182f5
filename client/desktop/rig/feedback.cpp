// Force feedback and rumble, and the rules that keep them safe.
#include <SDL_keyboard.h>

#include <utility>

#include "client/desktop/input/action_mapper.h"
#include "client/desktop/rig/feedback_forces.h"
#include "client/desktop/rig/rig_tools.h"
#include "client/desktop/rig/tick_watchdog.h"

namespace switchback::desktop {
namespace {

constexpr double kMaxForce = 0.8;     // of the motor's torque, at full strength
constexpr double kMaxForceRate = 8;   // of the strongest force, each second
constexpr double kFadeInTime = 1;     // s
constexpr double kMaxSteerGap = 0.2;  // of full lock, between the wheel and the vehicle's input
constexpr double kHardestCrash = 8;   // m/s of change in speed, for full rumble
constexpr double kShotRumble = 0.7;
constexpr double kJoltLag = 0.12;  // s in which a jolt dies away
constexpr double kSkidRumble = 0.5;

class Feedback final : public Tool {
 public:
  Feedback(const Preferences& preferences, ActionMapper& action_mapper)
      : preferences_(preferences), action_mapper_(action_mapper) {}
  ~Feedback() override { stop(); }

  void on_menu(bool is_open) override { under_menu_ = is_open; }

  void on_tick(ClientSession& session) override {
    watchdog_.on_tick();
    const Replica& replica = session.replica();
    const ShownVehicle* own = replica.find(replica.own_vehicle());
    if (device_ != action_mapper_.steering_device()) stop();
    device_ = action_mapper_.steering_device();
    if (!device_ || under_menu_ || own == nullptr || !session.seat_controls().drives() ||
        !TickWatchdog::hears_server(session) || SDL_GetKeyboardFocus() == nullptr)
      return stop();
    const Telemetry telemetry = replica.world()->inspect(own->state);
    push_wheel(*replica.world(), own->state, telemetry);
    rumble_pad(replica, own->state, telemetry);
  }

  void on_advance(const ClientSession& /*session*/, double now) override {
    // The wheel has ended the force during a stall, so it must fade in again.
    const bool stalled =
        now - std::exchange(advanced_at_, now) > HapticWheel::kEffectMilliseconds / 1e3;
    if (watchdog_.has_expired(now) || stalled) stop();
  }

 private:
  void push_wheel(const World& world, const VehicleState& vehicle, const Telemetry& telemetry) {
    const double dt = world.tick_seconds();
    // A wheel that does not steer the vehicle, as when a mode holds it, would be driven to its end
    // stop.
    const double wheel =
        action_mapper_.amount(Action::kRight) - action_mapper_.amount(Action::kLeft);
    const bool steers = std::abs(wheel - vehicle.controls.steer) < kMaxSteerGap;
    fade_ = steers ? move_toward(fade_, 1, dt / kFadeInTime) : 0;
    const double wanted = steering_force(world.spec(vehicle.model),
                                         world.params(vehicle.model).body.mass_kg, telemetry, dt);
    force_ = move_toward(force_, wanted, kMaxForceRate * dt);
    const double gain = kMaxForce * saturate(preferences_.force_feedback) * fade_;
    action_mapper_.devices().set_force(
        *device_, force_ * (preferences_.invert_force_feedback ? -gain : gain));
  }

  void rumble_pad(const Replica& replica, const VehicleState& vehicle, const Telemetry& telemetry) {
    const World& world = *replica.world();
    const double dt = world.tick_seconds();
    jolt_ = std::max(jolt_ * std::exp(-dt / kJoltLag), bump_strength(last_, telemetry, dt));
    last_ = telemetry;
    for (const Event& event : replica.events()) {
      if (event.type == EventType::kShot && event.vehicle == vehicle.id)
        jolt_ = std::max(jolt_, kShotRumble);
      if (event.type != EventType::kCollision) continue;
      if (event.vehicle != vehicle.id && event.other != vehicle.id) continue;
      const double speed_change = event.impulse / world.params(vehicle.model).body.mass_kg;
      jolt_ = std::max(jolt_, saturate(speed_change / kHardestCrash));
    }
    const double skid = kSkidRumble * skid_strength(world.spec(vehicle.model), telemetry);
    const double gain = saturate(preferences_.rumble);
    action_mapper_.devices().rumble(*device_, gain * jolt_, gain * skid);
  }

  void stop() {
    if (device_) {
      action_mapper_.devices().set_force(*device_, 0);
      action_mapper_.devices().rumble(*device_, 0, 0);
    }
    device_.reset();
    force_ = fade_ = jolt_ = 0;
    last_ = {};
  }

  const Preferences& preferences_;
  ActionMapper& action_mapper_;
  TickWatchdog watchdog_;
  std::optional<int> device_;  // that is being driven
  bool under_menu_ = false;
  double advanced_at_ = 0;
  double force_ = 0;
  double fade_ = 0;
  double jolt_ = 0;
  Telemetry last_;
};

}  // namespace

std::unique_ptr<Tool> make_feedback(const Preferences& preferences, ActionMapper& action_mapper) {
  return std::make_unique<Feedback>(preferences, action_mapper);
}

}  // namespace switchback::desktop
