#include "client/bots/bot.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/bots/joining.h"
#include "common/core/log.h"

namespace switchback {

Bot::Bot(int number, std::string vehicle, const BotOptions& options, Tally& tally, double start)
    : name_(fmt::format("Bot {}", number)),
      vehicle_(std::move(vehicle)),
      options_(options),
      tally_(tally),
      random_(Random(options.seed).bits() + static_cast<std::uint64_t>(number)),
      connect_at_(start) {}

void Bot::run(double now) {
  if (!visit_ && !retired_ && now >= connect_at_) connect();
  if (!visit_) return;
  play(now);
  if (const std::optional<double> left_at = visit_->left_at) {
    if (visit_->transport->closing() && now < *left_at + kFarewellTime) return;
    visit_.reset();
    connect_at_ = now + random_.between(0.2, 1.5);
  } else if (visit_->replica.phase() == Phase::kEnded) {
    give_up(now, visit_->replica.end_reason());
  } else if (!visit_->playing_since && now - connect_at_ > kLongestJoin) {
    give_up(now, kNoVehicleInTime);
  } else if (visit_->playing_since && now >= visit_->leave_at) {
    end_visit(now);
  }
}

void Bot::connect() {
  ReplicaSettings settings = options_.replica;
  settings.name = name_;
  settings.vehicle = vehicle_;
  auto transport = connect_as_stranger(options_, random_.bits());
  visit_ = std::make_unique<Visit>(std::move(transport), settings,
                                   Driver(options_.behavior, random_.bits()), options_.behavior);
}

void Bot::play(double now) {
  Visit& visit = *visit_;
  while (visit.replica.advance(now, visit.input)) {
    if (!visit.playing_since && visit.replica.own_vehicle() != kNoVehicle) start_playing(now);
    tally_.add_tick(visit.replica, visit.replica.tick() > visit.newest_tick);
    visit.newest_tick = std::max(visit.newest_tick, visit.replica.tick());
    visit.input = visit.racing.drive(visit.driver, visit.replica);
  }
}

void Bot::start_playing(double now) {
  visit_->playing_since = now;
  visit_->traffic_at_start = visit_->transport->traffic();
  visit_->leave_at = options_.behavior == Behavior::kChurn ? now + random_.between(2, 6)
                                                           : std::numeric_limits<double>::max();
  ++tally_.joins;
  if (!std::exchange(has_driven_, true)) ++tally_.connected;
}

void Bot::end_visit(double now) {
  if (!visit_ || visit_->left_at) return;
  visit_->left_at = now;
  if (const std::optional<double> since = visit_->playing_since) {
    tally_.add_visit(visit_->replica, now - *since, visit_->traffic_at_start,
                     visit_->transport->traffic());
  }
  visit_->replica.leave();
}

void Bot::give_up(double now, const std::string& reason) {
  const bool was_playing = visit_ && visit_->playing_since;
  log::error("{} {}: {}", name_, was_playing ? "was dropped" : "could not join", reason);
  ++(was_playing ? tally_.dropped : tally_.failed);
  end_visit(now);
  retired_ = true;
}

void Bot::retire(double now) {
  if (!settled()) give_up(now, "the run was stopped first");
  end_visit(now);
  retired_ = true;
}

}  // namespace switchback
