// A client's copy of the server's world: it connects, predicts, and corrects itself by snapshots.
//
//   Replica replica(transport, settings);
//   each frame:
//     while (replica.advance(now, input)) { /* one tick has passed: trace it, play its events */ }
//     for (const ShownVehicle& each : replica.vehicles()) draw(each.pose(replica.fraction()));
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/replica/connection/camera_reporter.h"
#include "client/replica/connection/connection.h"
#include "client/replica/connection/network_meter.h"
#include "client/replica/settings.h"
#include "client/replica/view.h"
#include "common/sim/world.h"
#include "proto/values/game_values.h"

namespace switchback {

enum class Phase : std::uint8_t {
  kConnecting,
  kLoading,  // the level and the vehicles are on their way
  kPlaying,
  kEnded,  // refused, lost or left; see `Replica::end_reason`
};

class Replica {
 public:
  // The transport has been told to connect to the server and to nobody else, and outlives this.
  Replica(Transport& transport, ReplicaSettings settings);
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica();

  // Reads the network, and runs one tick with `input` if one is due. Returns whether it did, so
  // call it until it returns false. `now` is in seconds, on the transport's clock. A long stall is
  // skipped, not run tick by tick. Spans from the functions below last until the next call.
  bool advance(double now, const Input& input);
  // Gives up the vehicle and disconnects. Keep calling `advance` briefly so that the server hears.
  void leave() { connection_.leave(); }

  Phase phase() const;
  // From 0 to 1, while loading.
  double content_progress() const;
  // In plain words, such as "the server is full (16 players)", and as a code.
  const std::string& end_reason() const { return connection_.end_text(); }
  const Reason& coded_end_reason() const { return connection_.end_reason(); }
  // As in `players` and in game values; 0 until kLoading.
  std::uint32_t player_id() const;
  const ResumeToken& resume_token() const;
  // Seconds since the last snapshot, for a "connection interrupted" notice.
  double silence() const;

  // Null until the phase has reached kPlaying; the same object from then on. It is for `level`,
  // `params`, `spec`, `inspect` and `ground_height`: its state has only the simulated vehicles.
  // Its list of models grows when the server reloads a file.
  const World* world() const;
  // The present, in the server's numbering. It runs ahead of the server by about half a round trip.
  Tick tick() const;
  // How far `now` is from this tick to the next, from 0 to 1.
  double fraction() const;

  // The one that the player sits in, in any seat. None for a spectator or a free camera.
  VehicleId own_vehicle() const;
  // In order of id, the player's own among them.
  std::span<const ShownVehicle> vehicles() const;
  // Null when it is not shown.
  const ShownVehicle* find(VehicleId id) const;
  // Of simulated vehicles, with `draw_only` or as `CorrectionSettings::ghosts` asks.
  std::span<const Ghost> ghosts() const;
  // What happened in the last tick, by the local physics. A replay adds none.
  std::span<const Event> events() const;
  // What the server reported since the last call, in order. These arrive reliably.
  std::vector<Event> take_server_events() { return std::exchange(connection_.inbox().events, {}); }
  // What the last tick did with the snapshots that had come.
  std::span<const Reconciliation> reconciliations() const;
  const ReplicaStatistics& statistics() const { return statistics_; }

  // Of the input given to `advance`, only the part that the seat controls has any effect.
  std::optional<SeatView> seat() const;
  // The server settles these: a round trip later the seat has changed, or there is a refusal.
  void leave_seat();
  void enter_nearest();  // a vehicle with a free seat, within kEnterRange of the camera
  void next_seat() { connection_.send(ChangeSeat{SeatAction::kNext}); }
  // For a driver, whose vehicle starts locked. Locking it puts the other riders out.
  void set_locked(bool locked);
  void call_vehicle();  // the one that it last drove, to the camera
  // For one of `offered_vehicles`. A mode treats the player as a newcomer to its round.
  void change_vehicle(std::string_view name);
  // The player's run, where the mode has such, or else the whole game if nobody else plays.
  void restart() { connection_.send(Restart{}); }
  // Those that came since the last call, in English or as codes. Either call takes them all.
  std::vector<std::string> take_refusals();
  std::vector<Reason> take_coded_refusals() {
    return std::exchange(connection_.inbox().refusals, {});
  }
  // Where the server has the free camera. It starts at the vehicle that the player left.
  std::optional<Vec3> camera() const;
  // Call it as often as you like. The server follows at up to kCameraSpeed, or for a spectator at
  // once, and sends what is near.
  void move_camera(const Vec3& position) { camera_reporter_.move_to(position); }

  // A server stops time only while this is its sole player. No ticks are due meanwhile.
  void ask_for_pause(bool paused) { connection_.send(Pause{paused}); }
  bool is_paused() const { return connection_.paused(); }

  // In order of id.
  std::span<const PlayerView> players() const { return connection_.players(); }
  // What the server's mode has told this client. Its text may hold control characters.
  const GameValues& values() const { return connection_.values(); }
  // At most 1 KiB when encoded. It counts as a line of chat: five at once, and then one a second.
  void tell_mode(const Value& message);
  // The names that `ReplicaSettings::vehicle` may have on this server; known from kLoading on.
  std::span<const std::string> offered_vehicles() const;
  // Longer text is cut to 240 bytes.
  void say(std::string_view text) { connection_.send(Say{plain_text(text, kMaxChatSize)}); }
  // The lines that came since the last call. They hold no control characters.
  std::vector<ChatLine> take_chat() { return std::exchange(connection_.inbox().chat, {}); }

  // For tuning vehicles, and for debug drawings of the AI's plans.
  TuningClient& tuning_client() { return connection_.tuning_client(); }
  const TuningClient& tuning_client() const { return connection_.tuning_client(); }

  // These may be changed at any time.
  CorrectionSettings& correction() { return settings_.correction; }
  const CorrectionSettings& correction() const { return settings_.correction; }
  PredictionSettings& prediction() { return settings_.prediction; }
  // Puts every vehicle on its target in the next tick, with `draw_only` too.
  void resync();
  // For a spectator: the server sends what is near this vehicle, until the camera is moved.
  void watch(VehicleId vehicle);

 private:
  struct LoadedGame;

  double play_time() const { return now_ - paused_time_; }
  void receive();
  void read_snapshot(ByteView bytes);
  bool tick_is_due();
  void send_input();

  Transport& transport_;
  ReplicaSettings settings_;
  Connection connection_{transport_, settings_};
  ReplicaStatistics statistics_;
  NetworkMeter meter_{statistics_};
  CameraReporter camera_reporter_;
  std::unique_ptr<LoadedGame> game_;
  bool playing_ = false;  // whether there is something to show
  double now_ = 0;
  double paused_time_ = 0;  // s
  std::optional<double> welcome_time_;
};

}  // namespace switchback
