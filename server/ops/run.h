// All that a running server holds, and the stages of its tick.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/authority/governor.h"
#include "server/ops/game_port.h"
#include "server/ops/monitor.h"
#include "server/ops/options.h"
#include "server/ops/playfield.h"
#include "server/ops/run_files.h"
#include "server/ops/status_board.h"
#include "server/ops/store/store.h"
#include "server/ops/tick_queue.h"

namespace switchback {

class Run {
 public:
  // Opens the store and the port. The options outlive this.
  explicit Run(const ServerOptions& options);

  // For any thread.
  const ServerOptions& options() const { return options_; }
  Store& store() { return *store_; }
  TickQueue& queue() { return queue_; }
  const Monitor& monitor() const { return monitor_; }
  std::unique_ptr<Playfield> load(const PlayfieldPlan& plan);

  // The rest are for the tick thread.
  void begin(std::unique_ptr<Playfield> first);
  void tick(double now, bool late);
  // Tells the players, and closes the files. Throws std::runtime_error unless those are whole.
  void end();

  // Has the players join the new one. Returns the old, for another thread to free.
  std::unique_ptr<Playfield> move_to(std::unique_ptr<Playfield> next);
  // Kicks whoever has been banned since the last call, here or by another server on the store.
  void enforce_bans();
  Playfield& field() { return *field_; }
  Authority& authority() { return field_->authority(); }
  GamePort& port() { return port_; }

 private:
  ServerStatus status() const;
  void take_readings(double seconds, bool late);

  const ServerOptions& options_;
  std::unique_ptr<Store> store_;
  GamePort port_;
  TickQueue queue_;
  Monitor monitor_;
  Governor governor_;
  Readings readings_;
  std::uint64_t bans_revision_ = 0;
  std::unique_ptr<Playfield> field_;
  std::optional<StatusBoard> board_;
  std::optional<RunFiles> files_;
};

}  // namespace switchback
