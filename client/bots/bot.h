// One bot: a connection, a replica and a driver. Under `churn` it has one after another.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/bots/lineup.h"
#include "client/bots/options.h"
#include "client/bots/racing.h"
#include "client/bots/tally.h"
#include "common/core/random.h"

namespace switchback {

class Bot {
 public:
  // The options and the tally outlive it. It first connects at `start`.
  Bot(int number, Role role, const BotOptions& options, Tally& tally, double start);

  // Call these two by turns, several times a tick. Different bots may play at once.
  void play(double now);
  // Connects, leaves and gives up.
  void tend(double now);
  // Leaves for good. A bot that has never driven, or is not back, then counts as having failed.
  void retire(double now);
  // Brings the tally up to date.
  void account(double now);

  // It has driven, or never will.
  bool settled() const { return has_driven_ || retired_; }
  // It has retired or failed, and has said farewell.
  bool gone() const { return retired_ && !visit_; }
  bool playing() const { return visit_ && visit_->playing_since && !visit_->left_at; }
  // It has lost the server, and is trying to come back.
  bool rejoining() const { return lost_at_ && !retired_; }
  // Seconds for which it has played on this connection, or else been trying to.
  double connection_age(double now) const;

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
    Odometer accounted;
    double leave_at = 0;
    std::optional<double> left_at;
  };

  void connect();
  void start_playing(double now);
  Odometer odometer(double now) const;
  void depart(double now);
  void end_visit(double now);
  void lose(double now, const std::string& reason);
  void give_up(double now, const std::string& reason);

  Role role_;
  const BotOptions& options_;
  Tally& tally_;
  Random random_;
  double connect_at_;
  std::unique_ptr<Visit> visit_;
  std::optional<double> lost_at_;
  bool has_driven_ = false;
  bool retired_ = false;
};

}  // namespace switchback
