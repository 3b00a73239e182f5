#include "client/bots/bot.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/bots/joining.h"
#include "common/core/log.h"
#include "proto/messages/rejoin.h"

namespace switchback {

Bot::Bot(int number, Role role, const BotOptions& options, Tally& tally, double start)
    : role_(std::move(role)),
      options_(options),
      tally_(tally),
      random_(Random(options.seed).bits() + static_cast<std::uint64_t>(number)),
      connect_at_(start) {}

void Bot::tend(double now) {
  if (!visit_ && !retired_ && now >= connect_at_) connect();
  if (!visit_) return;
  if (const std::optional<double> left_at = visit_->left_at) {
    if (visit_->transport->closing() && now < *left_at + kFarewellTime) return;
    visit_.reset();
    connect_at_ = now + random_.between(0.2, 1.5);
  } else if (visit_->replica.phase() == Phase::kEnded) {
    lose(now, visit_->replica.end_reason());
  } else if (!visit_->playing_since && now - connect_at_ > kLongestJoin) {
    give_up(now, kNoVehicleInTime);
  } else if (visit_->playing_since && now >= visit_->leave_at) {
    depart(now);
  }
}

void Bot::connect() {
  ReplicaSettings settings = options_.replica;
  settings.name = role_.name;
  settings.vehicle = role_.vehicle;
  auto transport = connect_as_stranger(options_, role_.link, random_.bits());
  visit_ = std::make_unique<Visit>(std::move(transport), settings,
                                   Driver(role_.behavior, random_.bits()), role_.behavior);
}

void Bot::play(double now) {
  if (!visit_) return;
  Visit& visit = *visit_;
  while (visit.replica.advance(now, visit.input)) {
    {
      const std::scoped_lock lock(tally_.mutex);
      if (!visit.playing_since && visit.replica.own_vehicle() != kNoVehicle) start_playing(now);
      tally_.add_tick(visit.replica, visit.replica.tick() > visit.newest_tick);
    }
    visit.newest_tick = std::max(visit.newest_tick, visit.replica.tick());
    visit.input = visit.racing.drive(visit.driver, visit.replica);
  }
}

void Bot::start_playing(double now) {
  visit_->playing_since = now;
  visit_->accounted = odometer(now);
  lost_at_.reset();
  visit_->leave_at = role_.behavior == Behavior::kChurn ? now + random_.between(2, 6)
                                                        : std::numeric_limits<double>::max();
  ++tally_.joins;
  if (!std::exchange(has_driven_, true)) ++tally_.connected;
}

Odometer Bot::odometer(double now) const {
  return {now, visit_->transport->traffic(), visit_->replica.statistics().corrections};
}

void Bot::account(double now) {
  if (!playing()) return;
  const Odometer before = std::exchange(visit_->accounted, odometer(now));
  tally_.add_play(before, visit_->accounted);
}

double Bot::connection_age(double now) const {
  return visit_ && !visit_->left_at ? now - visit_->playing_since.value_or(connect_at_) : 0;
}

// The share is kept by counting, not by chance, so that the shortest run has one that vanishes.
void Bot::depart(double now) {
  const double due = options_.vanish_percent / 100 * static_cast<double>(++tally_.departures);
  if (static_cast<double>(tally_.vanished) < due) {
    ++tally_.vanished;
    visit_->transport->link()->cut = true;
  }
  end_visit(now);
}

void Bot::end_visit(double now) {
  if (!visit_ || visit_->left_at) return;
  account(now);
  visit_->left_at = now;
  visit_->replica.leave();
}

void Bot::lose(double now, const std::string& reason) {
  if (asks_to_rejoin(reason)) {
    end_visit(now);
    return;
  }
  if (!options_.rejoin || !has_driven_ || now - lost_at_.value_or(now) > kLongestJoin) {
    give_up(now, reason);
    return;
  }
  log::warning("{} {}, and will try again: {}", role_.name,
               playing() ? "was dropped" : "could not join", reason);
  if (playing()) {
    ++tally_.dropped;
  } else {
    ++tally_.retries;
  }
  lost_at_ = lost_at_.value_or(now);
  end_visit(now);
}

void Bot::give_up(double now, const std::string& reason) {
  const bool was_playing = playing();
  log::error("{} {}: {}", role_.name, was_playing ? "was dropped" : "could not join", reason);
  ++(was_playing ? tally_.dropped : tally_.failed);
  end_visit(now);
  retired_ = true;
}

void Bot::retire(double now) {
  if (!settled() || rejoining()) give_up(now, "the run was stopped first");
  end_visit(now);
  retired_ = true;
}

}  // namespace switchback
