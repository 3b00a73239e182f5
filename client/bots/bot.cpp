#include "client/bots/bot.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/bots/server_connection.h"
#include "common/net/udp_transport.h"
#include "common/platform/log.h"

namespace switchback {

Bot::Bot(int number, BotProfile profile, const BotOptions& options, BotStatistics& statistics,
         double start)
    : profile_(std::move(profile)),
      options_(options),
      statistics_(statistics),
      random_(Random(options.seed).bits() + static_cast<std::uint64_t>(number)),
      connect_at_(start) {}

void Bot::manage_connection(double now) {
  if (!session_ && !stopped_ && now >= connect_at_) connect();
  if (!session_) return;
  if (const std::optional<double> left_at = session_->left_at) {
    if (session_->transport->closing() && now < *left_at + kGoodbyeTimeout) return;
    session_.reset();
    connect_at_ = now + random_.between(0.2, 1.5);
  } else if (session_->replica.phase() == Phase::kEnded) {
    on_connection_lost(now);
  } else if (!session_->playing_since && now - connect_at_ > kJoinTimeout) {
    fail(now, kNoVehicleInTime);
  } else if (session_->playing_since && now >= session_->leave_at) {
    depart(now);
  }
}

void Bot::connect() {
  ReplicaSettings settings = options_.replica;
  settings.name = profile_.name;
  settings.vehicle = profile_.vehicle;
  auto transport =
      secure_with_new_key(connect_udp({options_.server, profile_.link, random_.bits()}), options_);
  session_ = std::make_unique<BotSession>(
      std::move(transport), settings, Driver(profile_.behavior, random_.bits()), profile_.behavior);
}

void Bot::play(double now) {
  if (!session_) return;
  BotSession& session = *session_;
  while (session.replica.advance(now, session.input)) {
    {
      const std::scoped_lock lock(statistics_.mutex);
      if (!session.playing_since && session.replica.own_vehicle() != kNoVehicle) start_playing(now);
      statistics_.add_tick(session.replica, session.replica.tick() > session.newest_tick);
    }
    session.newest_tick = std::max(session.newest_tick, session.replica.tick());
    session.input = session.orders.drive(session.driver, session.replica);
  }
}

void Bot::start_playing(double now) {
  session_->playing_since = now;
  session_->counted = connection_totals(now);
  lost_at_.reset();
  session_->leave_at = profile_.behavior == RoamBehavior::kChurn
                           ? now + random_.between(2, 6)
                           : std::numeric_limits<double>::max();
  ++statistics_.joins;
  if (!std::exchange(has_driven_, true)) ++statistics_.connected;
}

ConnectionTotals Bot::connection_totals(double now) const {
  return {now, session_->transport->traffic(), session_->replica.statistics().corrections};
}

void Bot::update_statistics(double now) {
  if (!playing()) return;
  const ConnectionTotals before = std::exchange(session_->counted, connection_totals(now));
  statistics_.add_play(before, session_->counted);
}

double Bot::connection_age(double now) const {
  return session_ && !session_->left_at ? now - session_->playing_since.value_or(connect_at_) : 0;
}

// The share is kept by counting, not by chance, so that the shortest run has one that vanishes.
void Bot::depart(double now) {
  const double due = options_.vanish_percent / 100 * static_cast<double>(++statistics_.departures);
  if (static_cast<double>(statistics_.vanished) < due) {
    ++statistics_.vanished;
    session_->transport->link()->cut = true;
  }
  end_session(now);
}

void Bot::end_session(double now) {
  if (!session_ || session_->left_at) return;
  update_statistics(now);
  session_->left_at = now;
  session_->replica.leave();
}

void Bot::on_connection_lost(double now) {
  const std::string& reason = session_->replica.end_reason();
  if (session_->replica.coded_end_reason().code == ErrorCode::kLevelChange) {
    end_session(now);
    return;
  }
  if (!options_.rejoin || !has_driven_ || now - lost_at_.value_or(now) > kJoinTimeout) {
    fail(now, reason);
    return;
  }
  log::warning("{} {}, and will try again: {}", profile_.name,
               playing() ? "was dropped" : "could not join", reason);
  ++(playing() ? statistics_.dropped : statistics_.retries);
  lost_at_ = lost_at_.value_or(now);
  end_session(now);
}

void Bot::fail(double now, const std::string& reason) {
  const bool was_playing = playing();
  log::error("{} {}: {}", profile_.name, was_playing ? "was dropped" : "could not join", reason);
  ++(was_playing ? statistics_.dropped : statistics_.failed);
  end_session(now);
  stopped_ = true;
}

void Bot::stop(double now) {
  if (!has_outcome() || rejoining()) fail(now, "the run was stopped first");
  end_session(now);
  stopped_ = true;
}

}  // namespace switchback
