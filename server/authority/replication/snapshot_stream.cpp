#include "server/authority/replication/snapshot_stream.h"

#include <algorithm>
#include <bit>
#include <utility>
#include "common/core/prefetch.h"

namespace switchback {
namespace {

// Bytes of updates that a snapshot has room for however small its budget.
constexpr std::size_t kMinUpdateRoom = 128;
// A client takes no news of a sleeping vehicle to mean that it sleeps on, so waking cannot wait.
constexpr double kWakingPriority = 100;
// A client that acknowledges nothing must not make the list of removals grow for ever.
constexpr std::size_t kViewsOfRemovals = 8;
// A view looks seconds ahead, so it need not be chosen for every snapshot.
constexpr int kViewsPerSecond = 5;
constexpr double kMaxTravelBetweenViews = 20;      // m
constexpr double kUrgentAppearanceDistance = 100;  // m

// In meters. A client starts to predict a vehicle at the first reach, and stops by the second. It
// also predicts those near a ball.
constexpr double kPredictedReach = 45;
constexpr double kPredictedRange = 60;
// The weight of a vehicle that could be within 75 m in a second.
constexpr double kVeryFarWeight = 0.3;

ExactIds exact_ids_of(const SnapshotRequest& request) {
  ExactIds ids;
  if (request.confirmed) ids.push_back(request.exact.occupied);
  for (const VehicleState& vehicle : request.exact.vehicles) ids.push_back(vehicle.id);
  return ids;
}

Precision precision_for(const SnapshotRequest& request, const Interest& interest, bool was_full) {
  const auto is_near = [&](const VehicleState& exact) {
    if (exact.id == request.exact.occupied) return false;
    const Steps3& steps = request.history.present(interest.index).body.position;
    return distance(from_steps(steps, body_rules().position.step), exact.body.position) <
           kPredictedRange;
  };
  if (request.simulates_all ||
      interest.predicted_reach < (was_full ? kPredictedRange : kPredictedReach) ||
      std::ranges::any_of(request.exact.vehicles, is_near))
    return Precision::kFull;
  return interest.weight > kVeryFarWeight ? Precision::kFar : Precision::kVeryFar;
}

// Whatever the client is sent must be in its view, so that it is told when to forget it.
void add_exact_interests(const StateHistory& history, const ExactIds& ids,
                         std::vector<Interest>& interests) {
  const auto vehicles = history.vehicles();
  for (const VehicleId id : ids) {
    const auto place = std::ranges::lower_bound(interests, id, {}, &Interest::id);
    if (place != interests.end() && place->id == id) continue;
    const auto index =
        std::ranges::lower_bound(vehicles, id, {}, &VehicleHistory::id) - vehicles.begin();
    interests.insert(place, {static_cast<std::uint32_t>(index), id});
  }
}

}  // namespace

void SnapshotStream::Scratch::prepare(const StateHistory& history) {
  deltas.start(history);
  const std::size_t max_count = std::bit_ceil(history.vehicles().size());
  interests.reserve(max_count);
  seen.reserve(max_count);
  queue.reserve(max_count);
}

SnapshotStream::SnapshotStream(Sequence first, const InterestSettings& interest)
    : next_(first), sent_(kBaselineSpan) {
  const std::size_t max_count = interest.max_in_view + kMaxExactVehicles;
  view_.reserve(max_count);
  view_ids_.reserve(max_count);
  removals_.reserve(max_count);
}

void SnapshotStream::acknowledge(const SnapshotAcks& acks) {
  if (acks.mask != 0 && acks.newest > acked_ && acks.newest >= acks_.newest && acks.newest < next_)
    acks_ = acks;
}

void SnapshotStream::prefetch() const {
  prefetch_bytes(view_.data(), view_.size() * sizeof(InView));
  if (const Sent* sent = sent_.find(acks_.newest)) {
    prefetch_bytes(sent->updates.data(), view_.size() * sizeof(SentUpdate));
    prefetch_bytes(sent->exact.data(), sent->exact.size());
  }
}

void SnapshotStream::apply_acks() {
  const Sequence news = std::min<Sequence>(acks_.newest - acked_, SnapshotAcks::kSpan);
  for (Sequence age = news - 1; age >= 0; --age) {
    const Sequence sequence = acks_.newest - age;
    if ((acks_.mask >> age & 1) == 0) continue;
    if (const Sent* sent = sent_.find(sequence)) acknowledge(sequence, *sent);
  }
}

void SnapshotStream::acknowledge(Sequence sequence, const Sent& sent) {
  acked_ = sequence;
  if (!sent.confirmed) acked_unconfirmed_ = sequence;
  for (std::size_t i = 0; i < sent.updates.size(); ++i) {
    InView* seen = find_in_view(sent.updates[i]);
    if (seen == nullptr || sequence < seen->since) continue;
    seen->acked_tick = sent.tick;
    seen->acked = {sequence, i};
    seen->acked_precision = sent.updates[i].precision;
  }
  std::erase_if(removals_, [&](const Removal& removal) {
    return sequence >= removal.since && std::ranges::count(sent.removals, removal.id) > 0;
  });
}

SnapshotStream::InView* SnapshotStream::find_in_view(const SentUpdate& update) {
  if (update.place < view_.size() && view_[update.place].id == update.id)
    return &view_[update.place];
  const auto seen = std::ranges::lower_bound(view_, update.id, {}, &InView::id);
  return seen != view_.end() && seen->id == update.id ? &*seen : nullptr;
}

ByteView SnapshotStream::write(const SnapshotRequest& request, Scratch& scratch) {
  BitWriter& bits = scratch.bits;
  apply_acks();
  if (needs_new_view(request) || !update_indices(request.history)) choose_view(request, scratch);
  last_tick_ = request.history.tick();
  Sent& sent = sent_.put(next_);
  sent.tick = request.history.tick();
  encode_exact_part(request.exact, bits, sent.exact);
  sent.confirmed = request.confirmed.has_value();
  sent.removals.clear();
  for (const Removal& removal : removals_) {
    if (!sent.removals.full()) sent.removals.push_back(removal.id);
  }

  SnapshotWriter writer(bits, {next_, sent.tick, request.timing, request.confirmed});
  // Even an old state of the vehicle shares half its bytes with this one.
  const bool needs_vehicle = !sent.confirmed && sent_.find(acked_unconfirmed_) != nullptr;
  const Sequence baseline = needs_vehicle ? acked_unconfirmed_ : acked_;
  const Sent* old = sent_.find(baseline);
  writer.write_exact(sent.exact, old != nullptr ? old->exact : ByteView(), baseline);
  writer.write_removals(sent.removals);
  const std::size_t limit = std::max(request.budget, bits.byte_count() + kMinUpdateRoom);
  write_updates(request.history, std::min(limit, request.max_size), writer, sent, scratch);
  ++next_;
  return writer.finish();
}

bool SnapshotStream::update_indices(const StateHistory& history) {
  if (history.renumbered() <= last_tick_) return true;
  const auto vehicles = history.vehicles();
  for (InView& seen : view_) {
    if (seen.index < vehicles.size() && vehicles[seen.index].id == seen.id) continue;
    const auto found = std::ranges::lower_bound(vehicles, seen.id, {}, &VehicleHistory::id);
    if (found == vehicles.end() || found->id != seen.id) return false;
    seen.index = static_cast<std::uint32_t>(found - vehicles.begin());
  }
  return true;
}

bool SnapshotStream::needs_new_view(const SnapshotRequest& request) const {
  const VehicleLocation& focus = request.focus;
  const int period = std::max(1, request.rate / kViewsPerSecond);
  if (last_tick_ < 0 || next_ % period == 0 || focus.id != focus_.id ||
      length(focus.position - focus_.position) > kMaxTravelBetweenViews ||
      !std::ranges::equal(exact_ids_, exact_ids_of(request))) {
    return true;
  }
  const auto appearances = request.history.appearances_after(last_tick_);
  const auto matters = [&](const Appearance& appearance) {
    return length(appearance.position - focus.position) < kUrgentAppearanceDistance ||
           std::ranges::binary_search(view_ids_, appearance.id);
  };
  // Looking through very many would cost more than a new view.
  return appearances.size() > kMaxUpdates || std::ranges::any_of(appearances, matters);
}

// Walks the old view and the new one side by side, as both are in order of id.
void SnapshotStream::choose_view(const SnapshotRequest& request, Scratch& scratch) {
  focus_ = request.focus;
  exact_ids_ = exact_ids_of(request);
  horizon_ = choose_interests(request.history.grid(), request.focus, view_ids_,
                              request.settings.interest, horizon_, scratch.interests);
  add_exact_interests(request.history, exact_ids_, scratch.interests);
  std::vector<InView>& view = scratch.seen;
  view.clear();
  view_ids_.clear();
  auto old = view_.begin();
  for (const Interest& interest : scratch.interests) {
    const VehicleId id = interest.id;
    for (; old != view_.end() && old->id < id; ++old) removals_.push_back({old->id, next_});
    if (old != view_.end() && old->id == id) {
      view.push_back(*old++);
    } else {
      view.push_back({.id = id, .since = next_});
      std::erase_if(removals_, [&](const Removal& removal) { return removal.id == id; });
    }
    if (std::ranges::count(exact_ids_, id) > 0) {
      view.back() = {.id = id, .since = next_, .priority = kWakingPriority, .exact = true};
    } else {
      view.back().exact = false;
    }
    view.back().index = interest.index;
    view.back().weight = interest.weight;
    view.back().precision =
        precision_for(request, interest, view.back().precision == Precision::kFull);
    view_ids_.push_back(id);
  }
  for (; old != view_.end(); ++old) removals_.push_back({old->id, next_});
  view_ = view;

  const std::size_t max_count = kViewsOfRemovals * request.settings.interest.max_in_view;
  if (removals_.size() > max_count) {
    removals_.erase(removals_.begin(), removals_.end() - static_cast<std::ptrdiff_t>(max_count));
  }
}

DeltaKey SnapshotStream::key_of(const StateHistory& history, const InView& seen) const {
  const bool known = seen.acked_tick >= 0 && next_ - seen.acked.sequence < kBaselineSpan &&
                     history.remembers(seen.acked_tick);
  const Precision precision =
      history.vehicles()[seen.index].crawls ? Precision::kFull : seen.precision;
  if (!known) return {.precision = precision};
  return {static_cast<std::uint32_t>(history.tick() - seen.acked_tick), seen.acked_precision,
          precision};
}

void SnapshotStream::queue_updates(const StateHistory& history, std::vector<Queued>& queue) {
  const auto vehicles = history.vehicles();
  queue.clear();
  for (InView& seen : view_) {
    if (seen.exact) continue;
    const VehicleHistory& vehicle = vehicles[seen.index];
    if (vehicle.asleep && seen.acked_tick >= vehicle.changed) {
      seen.priority = 0;
      continue;
    }
    seen.priority += seen.weight;
    if (seen.acked_tick >= 0 && seen.acked_tick < vehicle.woke) seen.priority += kWakingPriority;
    // Set in place: copying a struct that was just written field by field stalls the processor.
    Queued& queued = queue.emplace_back();
    queued.seen = &seen;
    queued.chain = vehicle.chain;
    queued.priority = seen.priority;
    queued.key = key_of(history, seen);
  }
}

// `room` is in bits.
bool SnapshotStream::all_fit(const StateHistory& history, std::size_t room, Scratch& scratch) {
  if (scratch.queue.size() > kMaxUpdates) return false;
  std::size_t needed = 0;
  for (Queued& queued : scratch.queue) {
    queued.delta = scratch.deltas.find(history, queued.seen->index, queued.key);
    needed += kMaxUpdateHeaderBits + queued.delta.count;
    if (needed >= room) return false;
  }
  return true;
}

// In order of priority, with the vehicles of a chain side by side.
void SnapshotStream::rank(std::vector<Queued>& queue) {
  const auto is_joined = [](const Queued& each) { return each.chain != each.seen->index; };
  if (std::ranges::any_of(queue, is_joined)) {
    std::ranges::sort(queue, {},
                      [](const Queued& each) { return std::pair(each.chain, -each.priority); });
    for (std::size_t i = 1; i < queue.size(); ++i) {
      if (queue[i].chain == queue[i - 1].chain) queue[i].priority = queue[i - 1].priority;
    }
  }
  std::ranges::sort(queue, [](const Queued& a, const Queued& b) {
    if (a.priority != b.priority) return a.priority > b.priority;
    if (a.chain != b.chain) return a.chain < b.chain;
    return std::pair(-a.seen->priority, a.seen->id) < std::pair(-b.seen->priority, b.seen->id);
  });
}

void SnapshotStream::write_updates(const StateHistory& history, std::size_t limit,
                                   SnapshotWriter& writer, Sent& sent, Scratch& scratch) {
  std::vector<Queued>& queue = scratch.queue;
  queue_updates(history, queue);
  if (!all_fit(history, 8 * limit - std::min(8 * limit, writer.bit_count()), scratch)) rank(queue);
  std::size_t count = 0;
  std::size_t chain_start = 0;
  std::size_t chain_start_bit = 0;
  for (; count < queue.size(); ++count) {
    if (queue[count].chain != queue[chain_start].chain) {
      chain_start = count;
      chain_start_bit = writer.bit_count();
    }
    auto& [seen, chain, priority, key, delta] = queue[count];
    if (delta.count == 0) delta = scratch.deltas.find(history, seen->index, key);
    if (!writer.try_update(scratch.deltas.codes(), delta, key.age > 0 ? &seen->acked : nullptr,
                           limit))
      break;
  }
  // A chain goes whole or waits, unless it had all the room that there is.
  if (count < queue.size() && chain_start > 0) {
    writer.withdraw(chain_start_bit);
    count = chain_start;
  }

  sent.updates.clear();
  for (const Queued& written : std::span(queue).first(count)) {
    written.seen->priority = 0;
    sent.updates.push_back({written.seen->id,
                            static_cast<std::uint16_t>(written.seen - view_.data()),
                            written.key.precision});
  }
}

}  // namespace switchback
