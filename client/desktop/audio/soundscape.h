// Turns what is shown into what is heard at the camera. `now` is in seconds, on any steady clock.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "client/desktop/audio/sound_propagation.h"
#include "client/desktop/effects/landing_detector.h"
#include "client/desktop/scene/shown_tick.h"
#include "proto/values/hud.h"

namespace switchback::desktop::audio {

class Soundscape {
 public:
  // After each tick. After a jump in time, start again with a new `Soundscape`.
  void on_tick(const ShownTick& shown, double now);
  // After each frame. Until the next, the ear keeps its place beside `followed`, if that is shown.
  void on_camera(const ShownTick& shown, const Frame& eye, VehicleId followed, double now);
  AudibleSounds listen(const ShownTick& shown, double now);

  // A replica simulates only what is near, so it takes far collisions from the server.
  void on_server_events(const Replica& replica, std::span<const Event> events, double now);
  // After each tick, with all that the HUD shows. They sound the alarm.
  void on_gauges(std::span<const hud::Gauge> gauges);

 private:
  struct Collision {
    std::pair<VehicleId, VehicleId> between;
    Tick tick = 0;
    double impulse = 0;
  };

  void on_shot_or_wreck(const ShownTick& shown, const Event& event, double now);
  void on_event(const ShownTick& shown, const Event& event, double now);
  void sample_vehicle(const ShownTick& shown, const VehicleState& state, double now);

  SoundPropagation propagation_;
  LandingDetector landings_;
  std::deque<Collision> recent_collisions_;
  double next_sample_ = 0;
  Listener listener_;
  Alarm alarm_;
  std::set<VehicleId> alerted_;
  VehicleId followed_ = kNoVehicle;
  Vec3 from_followed_;
  std::optional<double> last_frame_;
};

}  // namespace switchback::desktop::audio
