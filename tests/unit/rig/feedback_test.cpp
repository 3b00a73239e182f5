// What reaches SDL from a real drive. SDL has no virtual haptic device, so this program defines
// those functions itself, in place of the library's.
#include "tests/control/virtual_device.h"
#include "tests/unit/rig/drive.h"

namespace {

struct FakeMotor {
  SDL_HapticConstant effect{};
  bool open = false;
  bool running = false;
  bool has_focus = true;

  // SDL_haptic.h: a direction is where the force comes from. Its Linux backend makes the steering
  // axis 0x4000, which pulls left.
  double rightward() const { return running ? -effect.level / 32767.0 : 0; }
};
FakeMotor motor;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
SDL_Window* SDL_GetKeyboardFocus() {
  return motor.has_focus ? reinterpret_cast<SDL_Window*>(&motor) : nullptr;
}
SDL_Haptic* SDL_HapticOpenFromJoystick(SDL_Joystick* joystick) {
  motor.open = joystick != nullptr;
  return reinterpret_cast<SDL_Haptic*>(joystick);
}
void SDL_HapticClose(SDL_Haptic* /*haptic*/) { motor.open = false; }
int SDL_HapticSetAutocenter(SDL_Haptic* /*haptic*/, int /*autocenter*/) { return 0; }
int SDL_HapticNewEffect(SDL_Haptic* /*haptic*/, SDL_HapticEffect* /*effect*/) { return 0; }
int SDL_HapticUpdateEffect(SDL_Haptic* /*haptic*/, int /*effect*/, SDL_HapticEffect* data) {
  motor.effect = data->constant;
  return 0;
}
int SDL_HapticRunEffect(SDL_Haptic* /*haptic*/, int /*effect*/, Uint32 iterations) {
  EXPECT_EQ(iterations, 1U);
  motor.running = true;
  return 0;
}
int SDL_HapticStopEffect(SDL_Haptic* /*haptic*/, int /*effect*/) {
  motor.running = false;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)

namespace switchback::desktop {
namespace {

// At 20 m/s, with a wheel plugged in.
struct WheelDrive : RigDrive {
  explicit WheelDrive(const VehicleParams& vehicle = load_vehicle("sedan")) : RigDrive(vehicle) {
    motor = {};
    options.preferences.force_feedback = 1;
    reach_speed(20);
  }
  // By a share of full lock, to the right.
  void steer(double share, double seconds, const std::function<void()>& after_tick = [] {}) {
    const AxisSettings& axes = action_mapper.bindings().axes;
    wheel->move(0, sign(share) * mix(axes.wheel_dead_zone, axes.wheel_lock, std::abs(share)));
    run(seconds, after_tick);
  }

  std::optional<VirtualDevice> wheel{std::in_place, SDL_JOYSTICK_TYPE_WHEEL, "Wheel"};
};

TEST(ForceFeedback, PullsTheWheelBackToTheMiddleFromEitherSide) {
  for (const double side : {-1.0, 1.0}) {
    WheelDrive drive;
    drive.steer(0.06 * side, 2);
    ASSERT_LT(drive.own().body.angular_velocity.z * side, -0.1);
    EXPECT_EQ(motor.effect.type, SDL_HAPTIC_CONSTANT);
    EXPECT_EQ(motor.effect.direction.type, SDL_HAPTIC_STEERING_AXIS);
    EXPECT_LT(motor.rightward() * side, -0.2);
    drive.options.preferences.invert_force_feedback = true;
    drive.run(0.1);
    EXPECT_GT(motor.rightward() * side, 0.2);
  }
}

TEST(ForceFeedback, GoesLightAsTheFrontTiresSlide) {
  VehicleParams with_trail = load_vehicle("sedan");
  wheeled(with_trail).tire.pneumatic_trail_m = 0.05;
  // Its file gives the caster trail, neither trail, and both.
  for (const VehicleParams& vehicle : {load_vehicle("sedan"), load_vehicle("banger"), with_trail}) {
    WheelDrive drive(vehicle);
    const double peak_slip =
        radians(std::get<WheeledParams>(vehicle.kind).tire.lateral.extremum_slip_deg);
    const auto front_slip = [&] { return std::abs(drive.telemetry().wheels[0].slip_angle); };
    double heaviest = 0;
    double slip_at_heaviest = 0;
    for (double share = 0.02; share < 1 && front_slip() < 1.5 * peak_slip; share += 0.01) {
      drive.steer(share, 0.05);
      if (-motor.rightward() <= heaviest) continue;
      heaviest = -motor.rightward();
      slip_at_heaviest = front_slip();
    }
    ASSERT_GE(front_slip(), 1.5 * peak_slip) << vehicle.name;
    // The torque peaks before the grip does, and then only the caster trail is left.
    EXPECT_LT(slip_at_heaviest, 0.8 * peak_slip) << vehicle.name;
    EXPECT_LT(-motor.rightward(), 0.75 * heaviest) << vehicle.name;
    EXPECT_GT(-motor.rightward(), 0.2 * heaviest) << vehicle.name;
  }
}

TEST(ForceFeedback, KeepsItsLimitsWhateverTheVehicleAsks) {
  VehicleParams brutal = load_vehicle("sedan");
  wheeled(brutal).axles[0].caster_trail_m = 0.5;
  wheeled(brutal).steering.ratio = 1;
  WheelDrive drive(brutal);
  double strongest = 0;
  double last = 0;
  int ticks = 0;
  for (const double share : {0.1, -0.1, 0.1, -0.1, 0.1, -0.1}) {
    drive.steer(share, 0.5, [&] {
      strongest = std::max(strongest, std::abs(motor.rightward()));
      // The greatest rate, with that of the fade.
      EXPECT_LT(std::abs(motor.rightward() - last), 0.8 * (8 + 1) / 60 + 1e-4);
      EXPECT_LT(strongest, 0.8 * ++ticks / 60 + 1e-4);
      last = motor.rightward();
    });
  }
  EXPECT_NEAR(strongest, 0.8, 1e-4);
  EXPECT_GT(motor.effect.length, 0U);  // which Linux would take for no end
  EXPECT_LE(motor.effect.length, 100U);
  drive.options.preferences.force_feedback = 0.25;
  drive.run(0.1);
  EXPECT_NEAR(std::abs(motor.rightward()), 0.2, 1e-4);
}

TEST(ForceFeedback, StopsWheneverTheWheelIsNotDrivingALiveGame) {
  using Cause = std::pair<const char*, std::function<void(WheelDrive&)>>;
  for (const auto& [name, cause] : std::vector<Cause>{
           {"focus", [](WheelDrive&) { motor.has_focus = false; }},
           {"silence", [](WheelDrive& drive) { drive.server.server_stalled = true; }},
           {"dismissal",
            [](WheelDrive& drive) { drive.server.authority.dismiss_all(ErrorCode::kLevelChange); }},
           {"pause", [](WheelDrive& drive) { drive.paused = true; }},
           {"menu", [](WheelDrive& drive) { drive.tools.front()->on_menu(true); }},
           {"not steering", [](WheelDrive& drive) { drive.input_builder.release_all(); }},
           {"keyboard",
            [](WheelDrive& drive) { drive.action_mapper.handle(key_event(SDL_SCANCODE_A)); }},
           {"setting", [](WheelDrive& drive) { drive.options.preferences.force_feedback = 0; }},
           {"unplugged", [](WheelDrive& drive) { drive.wheel.reset(); }},
           {"leaving", [](WheelDrive& drive) { drive.tools.clear(); }}}) {
    WheelDrive drive;
    drive.steer(0.25, 1);
    ASSERT_TRUE(motor.running) << name;
    cause(drive);
    drive.run(0.6);
    EXPECT_FALSE(motor.running) << name;
    EXPECT_EQ(motor.open, drive.wheel.has_value()) << name;
  }
}

TEST(ForceFeedback, FadesInAgainAfterALossOfFocusOrAStall) {
  WheelDrive drive;
  drive.steer(0.06, 2);
  const double full = motor.rightward();
  motor.has_focus = false;
  drive.run(0.1);
  motor.has_focus = true;
  drive.run(0.2);
  EXPECT_NEAR(motor.rightward() / full, 0.2, 0.07);
  drive.run(1);
  for (int tick = 0; tick < 12; ++tick) drive.server.authority.tick(drive.now += 1.0 / 60);
  drive.run(0.2);
  EXPECT_NEAR(motor.rightward() / full, 0.2, 0.07);
}

struct PadMotors {
  Uint16 heavy = 0;
  Uint16 light = 0;
};

TEST(Rumble, IsQuietOnASmoothRoadAndFeltInASkidAndACrash) {
  Level level = plane_level();
  add_box(level.scenery, {{150, -100, 0}, {152, 100, 3}});
  PadMotors pad_motors;
  RigDrive drive(load_vehicle("sedan"), level);
  motor = {};
  VirtualDevice pad(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Pad", &pad_motors,
                    [](void* motors, Uint16 heavy, Uint16 light) {
                      *static_cast<PadMotors*>(motors) = {heavy, light};
                      return 0;
                    });
  drive.run(0.1);
  pad.move(SDL_CONTROLLER_AXIS_LEFTX, 0.2);
  drive.run(0.1);
  pad.move(SDL_CONTROLLER_AXIS_LEFTX, 0);
  drive.reach_speed(20);
  drive.run(0.5);
  EXPECT_EQ(pad_motors.heavy + pad_motors.light, 0);
  drive.hold(Action::kHandbrake);
  drive.run(0.5);
  EXPECT_GT(pad_motors.light, 0.2 * 65535);
  drive.hold(Action::kHandbrake, 0);
  drive.hold(Action::kForward);
  Uint16 heaviest = 0;
  drive.run(8, [&] { heaviest = std::max(heaviest, pad_motors.heavy); });
  EXPECT_NEAR(heaviest, drive.options.preferences.rumble * 65535, 1000);
  motor.has_focus = false;
  drive.run(0.1);
  EXPECT_EQ(pad_motors.heavy + pad_motors.light, 0);
  EXPECT_FALSE(motor.open);
}

}  // namespace
}  // namespace switchback::desktop
