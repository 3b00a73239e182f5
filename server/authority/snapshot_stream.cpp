#include "server/authority/snapshot_stream.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace switchback {
namespace {

// Bytes of updates that a snapshot has room for however small its budget.
constexpr std::size_t kLeastUpdateRoom = 128;
// A client takes no news of a sleeping vehicle to mean that it sleeps on, so waking cannot wait.
constexpr double kWakingPriority = 100;
// A client that acknowledges nothing must not make the list of removals grow for ever.
constexpr std::size_t kViewsOfRemovals = 8;
// A view looks seconds ahead, so it need not be chosen for every snapshot.
constexpr int kReviewsPerSecond = 5;
constexpr double kMostTravelBetweenReviews = 20;   // m
constexpr double kUrgentAppearanceDistance = 100;  // m
constexpr std::size_t kCacheLine = 64;

void prefetch_bytes(const void* start, std::size_t size) {
  for (std::size_t at = 0; at < size; at += kCacheLine) {
    __builtin_prefetch(static_cast<const char*>(start) + at);
  }
}

// Whatever the client is sent must be in its view, so that it is told when to forget it.
void add_exact_interests(const SnapshotOrder& order, std::vector<Interest>& interests) {
  const auto logs = order.log.vehicles();
  for (const VehicleState& exact : order.exact.vehicles) {
    const auto place = std::ranges::lower_bound(interests, exact.id, {}, &Interest::id);
    if (place != interests.end() && place->id == exact.id) continue;
    const auto index = std::ranges::lower_bound(logs, exact.id, {}, &VehicleLog::id) - logs.begin();
    interests.insert(place, {static_cast<std::uint32_t>(index), exact.id});
  }
}

}  // namespace

void SnapshotStream::Scratch::fit(const StateLog& log) {
  deltas.start(log);
  const std::size_t most = std::bit_ceil(log.vehicles().size());
  interests.reserve(most);
  seen.reserve(most);
  queue.reserve(most);
}

SnapshotStream::SnapshotStream(Sequence first, const InterestSettings& interest)
    : next_(first), sent_(kBaselineSpan) {
  const std::size_t most = interest.max_in_view + kMaxExactVehicles;
  seen_.reserve(most);
  seen_ids_.reserve(most);
  removals_.reserve(most);
}

void SnapshotStream::acknowledge(const SnapshotAcks& acks) {
  if (acks.mask != 0 && acks.newest > acked_ && acks.newest >= acks_.newest && acks.newest < next_)
    acks_ = acks;
}

void SnapshotStream::prefetch() const {
  prefetch_bytes(seen_.data(), seen_.size() * sizeof(Seen));
  if (const Sent* sent = sent_.find(acks_.newest)) {
    prefetch_bytes(sent->updates.data(), seen_.size() * sizeof(SentUpdate));
    prefetch_bytes(sent->exact.data(), sent->exact.size());
  }
}

void SnapshotStream::take_acks() {
  const Sequence news = std::min<Sequence>(acks_.newest - acked_, SnapshotAcks::kSpan);
  for (Sequence age = news - 1; age >= 0; --age) {
    const Sequence sequence = acks_.newest - age;
    if ((acks_.mask >> age & 1) == 0) continue;
    if (const Sent* sent = sent_.find(sequence)) acknowledge(sequence, *sent);
  }
}

void SnapshotStream::acknowledge(Sequence sequence, const Sent& sent) {
  acked_ = sequence;
  for (std::size_t i = 0; i < sent.updates.size(); ++i) {
    Seen* seen = find_seen(sent.updates[i]);
    if (seen == nullptr || sequence < seen->since) continue;
    seen->acked_tick = sent.tick;
    seen->acked = {sequence, i};
  }
  std::erase_if(removals_, [&](const Removal& removal) {
    return sequence >= removal.since && std::ranges::count(sent.removals, removal.id) > 0;
  });
}

SnapshotStream::Seen* SnapshotStream::find_seen(const SentUpdate& update) {
  if (update.place < seen_.size() && seen_[update.place].id == update.id)
    return &seen_[update.place];
  const auto seen = std::ranges::lower_bound(seen_, update.id, {}, &Seen::id);
  return seen != seen_.end() && seen->id == update.id ? &*seen : nullptr;
}

ByteView SnapshotStream::write(const SnapshotOrder& order, Scratch& scratch) {
  BitWriter& bits = scratch.bits;
  take_acks();
  if (needs_review(order) || !renumber(order.log)) review(order, scratch);
  last_tick_ = order.log.tick();
  Sent& sent = sent_.put(next_);
  sent.tick = order.log.tick();
  encode_exact_part(order.exact, bits, sent.exact);
  sent.removals.clear();
  for (const Removal& removal : removals_) {
    if (!sent.removals.full()) sent.removals.push_back(removal.id);
  }

  SnapshotWriter writer(bits, {next_, sent.tick, order.timing});
  const Sent* old = sent_.find(acked_);
  writer.write_exact(sent.exact, old != nullptr ? old->exact : ByteView(), acked_);
  writer.write_removals(sent.removals);
  const std::size_t limit = std::max(order.budget, bits.byte_count() + kLeastUpdateRoom);
  write_updates(order.log, std::min(limit, order.max_size), writer, sent, scratch);
  ++next_;
  return writer.finish();
}

bool SnapshotStream::renumber(const StateLog& log) {
  if (log.renumbered() <= last_tick_) return true;
  const auto logs = log.vehicles();
  for (Seen& seen : seen_) {
    if (seen.index < logs.size() && logs[seen.index].id == seen.id) continue;
    const auto found = std::ranges::lower_bound(logs, seen.id, {}, &VehicleLog::id);
    if (found == logs.end() || found->id != seen.id) return false;
    seen.index = static_cast<std::uint32_t>(found - logs.begin());
  }
  return true;
}

bool SnapshotStream::needs_review(const SnapshotOrder& order) const {
  const Whereabouts& focus = order.focus;
  const int period = std::max(1, order.rate / kReviewsPerSecond);
  if (last_tick_ < 0 || next_ % period == 0 || focus.id != focus_.id ||
      length(focus.position - focus_.position) > kMostTravelBetweenReviews ||
      !std::ranges::equal(exact_ids_, order.exact.vehicles, {}, {}, &VehicleState::id)) {
    return true;
  }
  const auto appearances = order.log.appearances_after(last_tick_);
  const auto matters = [&](const Appearance& appearance) {
    return length(appearance.position - focus.position) < kUrgentAppearanceDistance ||
           std::ranges::binary_search(seen_ids_, appearance.id);
  };
  // Looking through very many would cost more than the review.
  return appearances.size() > kMaxUpdates || std::ranges::any_of(appearances, matters);
}

// Walks the old view and the new one side by side, as both are in order of id.
void SnapshotStream::review(const SnapshotOrder& order, Scratch& scratch) {
  focus_ = order.focus;
  exact_ids_.clear();
  for (const VehicleState& vehicle : order.exact.vehicles) exact_ids_.push_back(vehicle.id);
  horizon_ = choose_interests(order.log.survey(), order.focus, seen_ids_, order.settings.interest,
                              horizon_, scratch.interests);
  add_exact_interests(order, scratch.interests);
  std::vector<Seen>& view = scratch.seen;
  view.clear();
  seen_ids_.clear();
  auto old = seen_.begin();
  for (const Interest& interest : scratch.interests) {
    const VehicleId id = interest.id;
    for (; old != seen_.end() && old->id < id; ++old) removals_.push_back({old->id, next_});
    if (old != seen_.end() && old->id == id) {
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
    seen_ids_.push_back(id);
  }
  for (; old != seen_.end(); ++old) removals_.push_back({old->id, next_});
  seen_ = view;

  const std::size_t most = kViewsOfRemovals * order.settings.interest.max_in_view;
  if (removals_.size() > most) {
    removals_.erase(removals_.begin(), removals_.end() - static_cast<std::ptrdiff_t>(most));
  }
}

Tick SnapshotStream::baseline_age(const StateLog& log, const Seen& seen) const {
  const bool known = seen.acked_tick >= 0 && next_ - seen.acked.sequence < kBaselineSpan &&
                     log.remembers(seen.acked_tick);
  return known ? log.tick() - seen.acked_tick : 0;
}

void SnapshotStream::queue_updates(const StateLog& log, std::vector<Queued>& queue) {
  const auto logs = log.vehicles();
  queue.clear();
  for (Seen& seen : seen_) {
    if (seen.exact) continue;
    const VehicleLog& vehicle = logs[seen.index];
    if (vehicle.asleep && seen.acked_tick >= vehicle.changed) {
      seen.priority = 0;
      continue;
    }
    seen.priority += seen.weight;
    if (seen.acked_tick >= 0 && seen.acked_tick < vehicle.woke) seen.priority += kWakingPriority;
    queue.push_back({&seen, vehicle.chain, seen.priority});
  }
}

// `room` is in bits.
bool SnapshotStream::all_fit(const StateLog& log, std::size_t room, Scratch& scratch) const {
  if (scratch.queue.size() > kMaxUpdates) return false;
  std::size_t needed = 0;
  for (const Queued& queued : scratch.queue) {
    const Seen& seen = *queued.seen;
    needed +=
        kMaxUpdateHeaderBits + scratch.deltas.find(log, seen.index, baseline_age(log, seen)).count;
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

void SnapshotStream::write_updates(const StateLog& log, std::size_t limit, SnapshotWriter& writer,
                                   Sent& sent, Scratch& scratch) {
  std::vector<Queued>& queue = scratch.queue;
  queue_updates(log, queue);
  if (!all_fit(log, 8 * limit - std::min(8 * limit, writer.bit_count()), scratch)) rank(queue);
  std::size_t count = 0;
  std::size_t chain_start = 0;
  std::size_t chain_start_bit = 0;
  for (; count < queue.size(); ++count) {
    if (queue[count].chain != queue[chain_start].chain) {
      chain_start = count;
      chain_start_bit = writer.bit_count();
    }
    const Seen& seen = *queue[count].seen;
    const Tick age = baseline_age(log, seen);
    const BitRange delta = scratch.deltas.find(log, seen.index, age);
    if (!writer.try_update(scratch.deltas.codes(), delta, age > 0 ? &seen.acked : nullptr, limit))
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
    sent.updates.push_back(
        {written.seen->id, static_cast<std::uint32_t>(written.seen - seen_.data())});
  }
}

}  // namespace switchback
