// A recording being watched: its position and speed, whom it follows, its effects and sound.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/audio/soundscape.h"
#include "client/desktop/effects/effects.h"
#include "client/desktop/hud/hud_values.h"
#include "client/desktop/replay/replay_player.h"

namespace switchback::desktop {

class ReplaySession {
 public:
  static constexpr auto kSpeeds = std::to_array({0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0});
  // Seconds before a seek's target from which effects are made, so that smoke hangs where it did.
  static constexpr double kPreroll = 1;

  // It starts playing. Throws InputError.
  explicit ReplaySession(const std::string& path) : player_(path) {}

  // By seconds of the viewer's own time. It pauses at the end.
  void advance(double elapsed);
  // At the end, it plays again from the start.
  void toggle_pause();
  // That many of `kSpeeds` up or down.
  void change_speed(int steps);
  void seek(Tick tick);
  // These two pause: a tick forward or back, and a quick seek with no effects, for dragging.
  void step(bool forward);
  void scrub(Tick tick);

  bool paused() const { return paused_; }
  double speed() const { return kSpeeds[speed_]; }
  // The simulation's time, which places waves and movers.
  double seconds() const;
  // Rises with each jump in time.
  std::uint64_t jump_count() const { return jump_count_; }
  const ReplayPlayer& player() const { return player_; }
  ShownTick shown() const { return player_.shown(fraction_); }

  // The chosen vehicle while it is there, or else the first of `vehicle_list`.
  VehicleId followed_vehicle() const;
  void follow(VehicleId vehicle) { chosen_ = vehicle; }
  // Until a vehicle is chosen, it follows that of the driver with this name.
  void set_own_name(std::string name) { own_name_ = std::move(name); }
  // Of those that can be driven.
  void follow_next(bool forward);
  // Every vehicle: those with drivers, the others that can be driven, and then props.
  std::vector<VehicleId> vehicle_list() const;

  const Effects& effects() const { return effects_; }
  Effects& effects() { return effects_; }
  // The values last until the position next changes.
  HudValues hud_values();
  // After each frame. Effects are made near a camera that `flies`, and otherwise near the followed
  // vehicle.
  void on_camera(const Frame& eye, bool flies);
  audio::AudibleSounds listen();

 private:
  bool play_tick();
  void on_time_jump();
  bool is_prop(VehicleId vehicle) const;

  ReplayPlayer player_;
  double fraction_ = 1;  // of the way from the tick before to the player's
  bool paused_ = false;
  bool ended_ = false;
  std::size_t speed_ = 3;
  std::uint64_t jump_count_ = 0;
  VehicleId chosen_ = kNoVehicle;
  std::string own_name_;
  std::optional<Vec3> free_eye_;
  Effects effects_;
  audio::Soundscape soundscape_;
};

}  // namespace switchback::desktop
