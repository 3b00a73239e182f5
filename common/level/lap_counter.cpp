#include "common/level/lap_counter.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kTeleportSpeed = 600;  // m/s; no vehicle drives faster, so that is a jump
constexpr double kSearchInterval = 1;   // s, between searches for a vehicle that is off its station

// In meters.
constexpr double kStationReach = 20;      // by which a station may move more than its vehicle does
constexpr double kOffTrackMargin = 10;    // beyond the road's edge
constexpr double kOvershoot = 15;         // past a checkpoint, for it to be missed
constexpr double kWrongWayDistance = 12;  // against the track, for that to be the wrong way
constexpr double kRightWayDistance = 2;

double beyond_edge(const TrackPoint& point, Vec2 at) {
  return length(at - point.at) - point.width / 2;
}

}  // namespace

LapCounter::LapCounter(std::shared_ptr<const Racetrack> track, LapStart start,
                       const TimedPosition& first)
    : track_(std::move(track)),
      last_(first),
      next_(start == LapStart::kStanding ? 1 : 0),
      passed_at_(first.time),
      lap_began_at_(first.time) {
  SB_ASSERT(track_->gates().size() >= 2);
  find_station();
}

std::optional<Lap> LapCounter::update(const TimedPosition& now) {
  const TimedPosition from = std::exchange(last_, now);
  if (is_done()) return std::nullopt;
  const double moved = length(now.at - from.at);
  if (now.respawns != from.respawns || moved > kTeleportSpeed * (now.time - from.time)) {
    find_station();
    return std::nullopt;
  }

  // One move may pass several gates that are close together.
  std::optional<Lap> lap;
  for (double done = 0; !is_done();) {
    const std::optional<double> share = next_gate().crossing(from.at, now.at);
    if (!share || *share <= done) break;
    done = *share;
    if (const auto ended = pass_gate(mix(from.time, now.time, done))) lap = ended;
  }
  if (!is_done()) follow_station(moved);
  return lap;
}

std::size_t LapCounter::next_checkpoint() const {
  return track_->closed() && next_ + 1 == track_->gates().size() ? 0 : next_;
}

double LapCounter::passed_station() const {
  return next_ > 0 ? track_->gates()[next_ - 1].station : 0;
}

double LapCounter::progress() const {
  const double lap = track_->gates().back().station;
  return laps_ * lap + (is_done() ? 0 : std::min(station_, next_gate().station));
}

std::optional<Lap> LapCounter::pass_gate(double time) {
  std::optional<Lap> lap;
  station_ = next_gate().station;
  passed_at_ = time;
  if (next_ > 0) ++passes_;
  if (next_ + 1 == track_->gates().size()) {
    lap = Lap{time - lap_began_at_, time};
    ++laps_;
    station_ = 0;
    if (track_->closed()) next_ = 0;
  }
  if (next_ == 0) lap_began_at_ = time;
  if (!is_done()) ++next_;
  turning_station_ = station_;
  wrong_way_ = missed_ = cut_across_ = false;
  return lap;
}

// With no history to go by, the vehicle is taken to be short of its next gate, and at a crossing
// to be on the branch that leads there.
void LapCounter::find_station() {
  const double last = next_gate().station;
  TrackPoint point = track_->nearest(last_.at, passed_station() - kStationReach, last);
  if (beyond_edge(point, last_.at) > 0 || point.station <= passed_station() - kStationReach / 2) {
    point = track_->nearest(last_.at, last - track_->length(), last);
  }
  station_ = turning_station_ = point.station;
  wrong_way_ = missed_ = cut_across_ = false;
}

// The station moves a little at a time, so it keeps to its own branch where the track crosses.
void LapCounter::follow_station(double moved) {
  const Vec2 at = last_.at;
  const double gate = next_gate().station;
  const double reach = kStationReach + moved;
  TrackPoint point = track_->nearest(at, station_ - reach, station_ + reach);
  if (beyond_edge(point, at) <= kOffTrackMargin) {
    cut_across_ = false;
  } else if (last_.time >= next_search_) {
    next_search_ = last_.time + kSearchInterval;
    const TrackPoint other = track_->nearest(at, -track_->length(), track_->length());
    const TrackPoint due = track_->nearest(at, passed_station(), gate);
    if (beyond_edge(due, at) <= kOffTrackMargin) {
      point = due;
      turning_station_ = due.station;
    } else if (beyond_edge(other, at) <= 0) {
      cut_across_ = true;
    }
  }
  station_ = point.station;
  // One that has gone all the way round comes up to the same gate again.
  if (track_->closed() && station_ > gate + track_->length() / 2) {
    station_ -= track_->length();
    turning_station_ = station_;
  }

  const bool is_away =
      missed_ ? station_ > gate || station_ < passed_station() : station_ > gate + kOvershoot;
  missed_ = next_ > 0 && (cut_across_ || is_away);
  const double gone = wrong_way_ ? turning_station_ - station_ : station_ - turning_station_;
  const bool turned = gone < -(wrong_way_ ? kRightWayDistance : kWrongWayDistance);
  if (gone > 0 || turned || missed_) turning_station_ = station_;
  wrong_way_ = !missed_ && wrong_way_ != turned;
}

}  // namespace switchback
