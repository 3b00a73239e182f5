// One visit to a server: the connection, the replica, and the player's place in it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/desktop/audio/soundscape.h"
#include "client/desktop/control/input_mixer.h"
#include "client/desktop/control/post.h"
#include "client/desktop/effects/effects.h"
#include "client/desktop/keyring.h"
#include "client/desktop/options.h"
#include "client/replica/replica.h"

namespace switchback::desktop {

// Starts a connection, which the session then seals.
using Connector = std::function<std::unique_ptr<Transport>(const ClientOptions&)>;
std::unique_ptr<Transport> connect_by_udp(const ClientOptions& options);

class Session {
 public:
  explicit Session(const ClientOptions& options, const Connector& connector = connect_by_udp);

  // Runs every tick that is due, and `after_tick` after each.
  void advance(double now, InputMixer& mixer, const std::function<void()>& after_tick);
  // Tells the server, which takes a moment at most.
  void leave();

  // The emulated link, which may be changed at any time. Null if there is none.
  LinkSpec* link() { return transport_->link(); }
  audio::Soundscape& soundscape() { return soundscape_; }
  Replica& replica() { return replica_; }
  const Replica& replica() const { return replica_; }
  // A copy of the replica's, which the render thread may hold for longer. Null until playing.
  const std::shared_ptr<const Level>& level() const { return level_; }
  const Effects& effects() const { return effects_; }
  Effects& effects() { return effects_; }
  bool ended() const { return replica_.phase() == Phase::kEnded; }
  // Set when that is why the session ended.
  const std::optional<Keyring::ChangedKey>& changed_key() const { return keyring_.changed_key(); }

  bool spectating() const { return spectating_; }
  const Post& post() const { return post_; }
  // The server's last word against a change of seat, in English, for a few seconds.
  std::optional<std::string> refusal() const;
  void leave_or_enter();
  // The nearest that a free camera at `eye` can ask for, if any.
  const ShownVehicle* vehicle_in_reach(const Vec3& eye) const;

  // The vehicle that the camera follows: the player's, or one that a spectator watches.
  VehicleId subject() const;
  void watch_next();
  // The server sends what is near a free camera, or without one what is near the subject.
  void look_from(const std::optional<Vec3>& free_camera);

 private:
  std::unique_ptr<Transport> connect(const ClientOptions& options, const Connector& connector);
  Input next_input(const InputMixer& mixer) const;
  void note_phase();
  void note_seat(InputMixer& mixer);
  Post present_post() const;
  std::size_t free_seats(const ShownVehicle& vehicle) const;

  std::string server_;
  bool spectating_;
  Keyring keyring_{user_config_folder()};
  std::unique_ptr<Transport> transport_;
  Replica replica_;
  audio::Soundscape soundscape_;
  Phase noted_phase_ = Phase::kConnecting;
  std::shared_ptr<const Level> level_;
  Effects effects_;
  VehicleId watched_ = kNoVehicle;
  bool flying_ = false;
  Post post_;
  VehicleId seated_in_ = kNoVehicle;
  std::string refusal_;
  double refused_at_ = 0;
  double now_ = 0;
};

}  // namespace switchback::desktop
