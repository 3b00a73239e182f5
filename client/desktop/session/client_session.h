// One connection to a server: the transport, the replica, and the player's seat.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/desktop/audio/soundscape.h"
#include "client/desktop/effects/effects.h"
#include "client/desktop/hud/hud_values.h"
#include "client/desktop/input/input_builder.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/settings/options.h"
#include "client/replica/replica.h"
#include "common/core/histogram.h"
#include "common/net/files/key_store.h"
#include "common/platform/file_system.h"

namespace switchback::desktop {

// Starts a connection, which the session then encrypts.
using Connector = std::function<std::unique_ptr<Transport>(const ClientOptions&)>;
std::unique_ptr<Transport> connect_by_udp(const ClientOptions& options);

class ClientSession {
 public:
  explicit ClientSession(const ClientOptions& options, const Connector& connector = connect_by_udp);

  // Runs every tick that is due, with an input from `input_builder`, and `after_tick` after each.
  void advance(double now, InputBuilder& input_builder, const std::function<void()>& after_tick);
  // Tells the server, which takes a moment at most.
  void leave();

  // The emulated link, which may be changed at any time. Null if there is none.
  LinkSpec* link() { return transport_->link(); }
  audio::Soundscape& soundscape() { return soundscape_; }
  Replica& replica() { return replica_; }
  const Replica& replica() const { return replica_; }
  // The render thread may hold it for longer than this lives. Null until playing.
  const std::shared_ptr<const Level>& level() const { return level_; }
  const Effects& effects() const { return effects_; }
  Effects& effects() { return effects_; }
  bool ended() const { return replica_.phase() == Phase::kEnded; }
  bool must_rejoin() const { return replica_.coded_end_reason().code == ErrorCode::kLevelChange; }
  // Set if the session ended because the server's key is not the one on file.
  const std::optional<KeyStore::ChangedKey>& changed_key() const {
    return key_store_.changed_key();
  }

  bool spectating() const { return spectating_; }
  const SeatControls& seat_controls() const { return seat_controls_; }
  // Why the server last refused a request, for a few seconds.
  std::optional<Reason> refusal() const;
  // Whether the player's vehicle keeps others out.
  bool is_locked() const;
  void leave_or_enter();
  // The nearest that a free camera at `eye` can ask for, if any.
  const ShownVehicle* vehicle_in_reach(const Vec3& eye) const;

  // The vehicle that the camera follows: the player's, or one that the player watches.
  VehicleId followed_vehicle() const;
  // Whether the player is in a wreck, and the mode lets such a player watch others.
  bool waits_in_wreck() const;
  // For a spectator, or one who waits so.
  void watch_next();
  HudValues hud_values() const;
  // The server sends what is near a free camera, or without one what is near the followed vehicle.
  void report_camera(const std::optional<Vec3>& free_camera);

 private:
  std::unique_ptr<Transport> connect(const ClientOptions& options, const Connector& connector);
  Input next_input(const InputBuilder& input_builder) const;
  void on_phase_change();
  void update_seat(InputBuilder& input_builder);
  SeatControls current_seat_controls() const;
  std::size_t free_seats(const ShownVehicle& vehicle) const;

  std::string server_;
  bool spectating_;
  KeyStore key_store_{user_config_folder()};
  std::unique_ptr<Transport> transport_;
  Replica replica_;
  audio::Soundscape soundscape_;
  Phase last_phase_ = Phase::kConnecting;
  std::shared_ptr<const Level> level_;
  Effects effects_;
  Histogram own_errors_;
  VehicleId watched_ = kNoVehicle;
  bool flying_ = false;
  SeatControls seat_controls_;
  VehicleId seated_in_ = kNoVehicle;
  std::optional<Reason> refusal_;
  double refused_at_ = 0;
  double now_ = 0;
};

}  // namespace switchback::desktop
