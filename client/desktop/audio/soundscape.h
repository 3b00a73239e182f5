// Turns what a replica shows into what is heard at the camera. `now` is the replica's clock.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <utility>

#include "client/desktop/audio/air.h"
#include "client/replica/replica.h"

namespace switchback::desktop::audio {

class Soundscape {
 public:
  // After each of the replica's ticks.
  void note_tick(const Replica& replica, double now);
  // The client simulates only what is near, so it takes far collisions from the server.
  void note_server_events(const Replica& replica, std::span<const Event> events, double now);
  // After each frame. Until the next, the ear keeps its place beside `subject`, if that is shown.
  void note_camera(const Replica& replica, const Frame& eye, VehicleId subject, double now);

  Heard listen(const Replica& replica, double now);

 private:
  struct Collision {
    std::pair<VehicleId, VehicleId> between;
    Tick tick = 0;
    double impulse = 0;
  };

  void note_collision(const Replica& replica, const Event& event, double now);

  Air air_;
  std::deque<Collision> sounded_;
  double next_sample_ = 0;
  Ear ear_;
  VehicleId subject_ = kNoVehicle;
  Vec3 from_subject_;
  std::optional<double> last_frame_;
};

}  // namespace switchback::desktop::audio
