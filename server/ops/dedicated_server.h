// What lasts for the whole process (the store, the socket and the outputs), the level in play, and
// the stages of a tick.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "common/net/port_mapping/port_mapper.h"
#include "server/authority/snapshot_rate_controller.h"
#include "server/ops/game_socket.h"
#include "server/ops/level_instance.h"
#include "server/ops/options.h"
#include "server/ops/server_outputs.h"
#include "server/ops/store/store.h"
#include "server/ops/tick_monitor.h"
#include "server/ops/tick_queue.h"

namespace switchback {

class DedicatedServer {
 public:
  // Opens the store and the socket. The options outlive this.
  explicit DedicatedServer(const ServerOptions& options);

  // For any thread.
  const ServerOptions& options() const { return options_; }
  Store& store() { return *store_; }
  TickQueue& queue() { return queue_; }
  const TickMonitor& monitor() const { return monitor_; }
  std::unique_ptr<LevelInstance> load(const LevelSelection& selection);

  // The rest are for the tick thread.
  void begin(std::unique_ptr<LevelInstance> first);
  // Says so in the log, and writes the ready file.
  void report_ready(const std::optional<Address>& http) const;
  void tick(double now, bool late);
  // Tells the players, and closes the router's port and the files. Throws std::runtime_error unless
  // those are whole.
  void end();

  // Has the players join the new one. Returns the old, for another thread to free.
  std::unique_ptr<LevelInstance> switch_level(std::unique_ptr<LevelInstance> next);
  // Kicks whoever has been banned since the last call, here or by another server on the store.
  void enforce_bans();
  LevelInstance& level() { return *level_; }
  Authority& authority() { return level_->authority(); }
  GameSocket& socket() { return socket_; }

 private:
  ServerStatus status();
  void update_metrics(double seconds);

  const ServerOptions& options_;
  std::unique_ptr<Store> store_;
  GameSocket socket_;
  TickQueue queue_;
  TickMonitor monitor_;
  SnapshotRateController rate_controller_;
  ServerMetrics metrics_;
  std::uint64_t bans_revision_ = 0;
  std::unique_ptr<LevelInstance> level_;
  Tick level_began_at_ = 0;
  std::optional<ServerOutputs> outputs_;
  std::optional<PortMapper> port_mapper_;
};

}  // namespace switchback
