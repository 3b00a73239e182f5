// One bot: a connection, a replica and a driver. Under `churn` it has one after another.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/bots/options.h"
#include "client/bots/racing.h"
#include "client/bots/tally.h"
#include "common/core/random.h"

namespace switchback {

class Bot {
 public:
  // The options and the tally outlive it. It first connects at `start`.
  Bot(int number, std::string vehicle, const BotOptions& options, Tally& tally, double start);

  // Call it several times a tick.
  void run(double now);
  // Leaves for good. A bot that has never driven then counts as having failed.
  void retire(double now);

  // It has driven, or never will.
  bool settled() const { return has_driven_ || retired_; }
  // It has retired or failed, and has said farewell.
  bool gone() const { return retired_ && !visit_; }

 private:
  struct Visit {
    Visit(std::unique_ptr<Transport> link, const ReplicaSettings& settings, const Driver& hands,
          Behavior behavior)
        : transport(std::move(link)),
          replica(*transport, settings),
          driver(hands),
          racing(behavior) {}

    std::unique_ptr<Transport> transport;
    Replica replica;
    Driver driver;
    Racing racing;
    Input input;
    Tick newest_tick = -1;
    std::optional<double> playing_since;
    Traffic traffic_at_start;
    double leave_at = 0;
    std::optional<double> left_at;
  };

  void connect();
  void play(double now);
  void start_playing(double now);
  void end_visit(double now);
  void give_up(double now, const std::string& reason);

  std::string name_;
  std::string vehicle_;
  const BotOptions& options_;
  Tally& tally_;
  Random random_;
  double connect_at_;
  std::unique_ptr<Visit> visit_;
  bool has_driven_ = false;
  bool retired_ = false;
};

}  // namespace switchback
