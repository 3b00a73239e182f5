// A bot that speaks the whole protocol and predicts nothing, so that a thousand fit on one core.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "client/bots/light_driver.h"
#include "client/replica/connection/connection.h"
#include "client/replica/connection/tick_clock.h"
#include "client/replica/prediction/input_history.h"

namespace switchback {

// What a light bot has sent and seen.
struct LightCounts {
  std::uint64_t inputs = 0;  // packets
  std::uint64_t snapshots = 0;
  std::uint64_t unreadable = 0;
  Tick first_tick = 0;  // of those snapshots
  Tick last_tick = 0;
  double speeds = 0;  // summed over them
  // These two only if it reads the updates of other vehicles.
  std::uint64_t updates = 0;
  std::optional<std::size_t> fewest_in_view;
};

class LightBot {
 public:
  LightBot(std::unique_ptr<Transport> transport, const ReplicaSettings& settings,
           std::uint64_t seed, SnapshotReader::Depth depth);

  // Call it at least once a tick.
  void run(double now);
  // Until this, it stands still.
  void start_driving() { driving_ = true; }
  void leave() { connection_.leave(); }

  bool has_vehicle() const { return has_vehicle_; }
  const Connection& connection() const { return connection_; }
  bool closing() const { return transport_->closing(); }
  LightCounts& counts() { return counts_; }

 private:
  struct Game {
    int tick_rate;
    TickClock clock;
    SnapshotReader reader;
    InputHistory inputs;
    SnapshotAcks acks;
  };

  void read_snapshot(Game& game, ByteView bytes, double now);
  void follow_view(const Snapshot& snapshot);
  void send_input(Game& game);

  std::unique_ptr<Transport> transport_;
  Connection connection_;
  SnapshotReader::Depth depth_;
  LightDriver driver_;
  std::unique_ptr<Game> game_;
  std::set<VehicleId> in_view_;
  bool has_vehicle_ = false;
  bool driving_ = false;
  LightCounts counts_;
};

}  // namespace switchback
