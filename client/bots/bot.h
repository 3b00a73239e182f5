// One bot: a connection, a replica and a driver. Under `churn` it has one after another.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/bots/bot_statistics.h"
#include "client/bots/mode_orders.h"
#include "client/bots/options.h"
#include "common/core/random.h"

namespace switchback {

class Bot {
 public:
  // The options and the statistics outlive it. It first connects at `start`.
  Bot(int number, BotProfile profile, const BotOptions& options, BotStatistics& statistics,
      double start);

  // Call these two by turns, several times a tick. Different bots may play at once.
  void play(double now);
  // Connects, leaves and gives up.
  void manage_connection(double now);
  // Leaves for good. A bot that has never driven, or is not back, then counts as having failed.
  void stop(double now);
  // Brings the statistics up to date.
  void update_statistics(double now);

  // It has driven, or never will.
  bool has_outcome() const { return has_driven_ || stopped_; }
  // It has stopped or failed, and has said goodbye.
  bool gone() const { return stopped_ && !session_; }
  bool playing() const { return session_ && session_->playing_since && !session_->left_at; }
  // It has lost the server, and is trying to come back.
  bool rejoining() const { return lost_at_ && !stopped_; }
  // Seconds for which it has played on this connection, or else been trying to.
  double connection_age(double now) const;

 private:
  struct BotSession {
    BotSession(std::unique_ptr<Transport> link, const ReplicaSettings& settings, const Driver& ai,
               RoamBehavior behavior)
        : transport(std::move(link)), replica(*transport, settings), driver(ai), orders(behavior) {}

    std::unique_ptr<Transport> transport;
    Replica replica;
    Driver driver;
    ModeOrders orders;
    Input input;
    Tick newest_tick = -1;
    std::optional<double> playing_since;
    ConnectionTotals counted;
    double leave_at = 0;
    std::optional<double> left_at;
  };

  void connect();
  void start_playing(double now);
  ConnectionTotals connection_totals(double now) const;
  void depart(double now);
  void end_session(double now);
  void on_connection_lost(double now);
  void fail(double now, const std::string& reason);

  BotProfile profile_;
  const BotOptions& options_;
  BotStatistics& statistics_;
  Random random_;
  double connect_at_;
  std::unique_ptr<BotSession> session_;
  std::optional<double> lost_at_;
  bool has_driven_ = false;
  bool stopped_ = false;
};

}  // namespace switchback
