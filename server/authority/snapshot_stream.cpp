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
  deltas.fit(log);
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

bool SnapshotStream::sees(VehicleId vehicle) const {
  return std::ranges::binary_search(seen_ids_, vehicle);
}

void SnapshotStream::acknowledge(const SnapshotAcks& acks) {
  const Sequence news = std::min<Sequence>(acks.newest - acked_, SnapshotAcks::kSpan);
  for (Sequence age = news - 1; age >= 0; --age) {
    const Sequence sequence = acks.newest - age;
    if ((acks.mask >> age & 1) == 0) continue;
    if (const Sent* sent = sent_.find(sequence)) acknowledge(sequence, *sent);
  }
}

void SnapshotStream::acknowledge(Sequence sequence, const Sent& sent) {
  acked_ = sequence;
  for (const Seen& seen : seen_) __builtin_prefetch(&seen, 1);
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
  // These have left the cache since the last snapshot, and can return during the search.
  for (const Seen& seen : seen_) __builtin_prefetch(&seen);
  refresh_view(order, scratch);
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
  write_updates(order, std::min(limit, order.max_size), writer, sent, scratch);
  ++next_;
  return writer.finish();
}

// Walks the old view and the new one side by side, as both are in order of id.
void SnapshotStream::refresh_view(const SnapshotOrder& order, Scratch& scratch) {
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
    if (std::ranges::count(order.exact.vehicles, id, &VehicleState::id) > 0) {
      view.back() = {.id = id, .since = next_, .priority = kWakingPriority, .exact = true};
    } else {
      view.back().exact = false;
    }
    view.back().index = interest.index;
    view.back().priority += interest.weight;
    seen_ids_.push_back(id);
  }
  for (; old != seen_.end(); ++old) removals_.push_back({old->id, next_});
  seen_ = view;

  const std::size_t most = kViewsOfRemovals * order.settings.interest.max_in_view;
  if (removals_.size() > most) {
    removals_.erase(removals_.begin(), removals_.end() - static_cast<std::ptrdiff_t>(most));
  }
}

// In order of priority, with the vehicles of a chain side by side.
void SnapshotStream::queue_updates(const SnapshotOrder& order, std::vector<Queued>& queue) {
  const auto logs = order.log.vehicles();
  queue.clear();
  bool any_joined = false;
  for (Seen& seen : seen_) {
    if (seen.exact) continue;
    const VehicleLog& log = logs[seen.index];
    if (log.asleep && seen.acked_tick >= log.changed) {
      seen.priority = 0;
      continue;
    }
    if (seen.acked_tick >= 0 && seen.acked_tick < log.woke) seen.priority += kWakingPriority;
    queue.push_back({&seen, log.chain, seen.priority});
    any_joined = any_joined || log.chain != seen.index;
  }
  const auto goes_before = [](const Queued& a, const Queued& b) {
    if (a.priority != b.priority) return a.priority > b.priority;
    if (a.chain != b.chain) return a.chain < b.chain;
    return std::pair(-a.seen->priority, a.seen->id) < std::pair(-b.seen->priority, b.seen->id);
  };
  if (any_joined) {
    std::ranges::sort(queue, {},
                      [](const Queued& each) { return std::pair(each.chain, -each.priority); });
    for (std::size_t i = 1; i < queue.size(); ++i) {
      if (queue[i].chain == queue[i - 1].chain) queue[i].priority = queue[i - 1].priority;
    }
  }
  std::ranges::sort(queue, goes_before);
}

void SnapshotStream::write_updates(const SnapshotOrder& order, std::size_t limit,
                                   SnapshotWriter& writer, Sent& sent, Scratch& scratch) {
  std::vector<Queued>& queue = scratch.queue;
  for (const Seen& seen : seen_) scratch.deltas.prefetch(order.log, seen.index, seen.acked_tick);
  queue_updates(order, queue);
  std::size_t count = 0;
  std::size_t chain_start = 0;
  std::size_t chain_start_bit = 0;
  for (; count < queue.size(); ++count) {
    if (queue[count].chain != queue[chain_start].chain) {
      chain_start = count;
      chain_start_bit = writer.bit_count();
    }
    const Seen& seen = *queue[count].seen;
    const bool known = seen.acked_tick >= 0 && next_ - seen.acked.sequence < kBaselineSpan;
    const StateLog& log = order.log;
    const SmallDelta* delta =
        known ? scratch.deltas.find(log, seen.index, seen.acked_tick) : nullptr;
    const bool fits =
        delta != nullptr
            ? writer.try_update(*delta, seen.acked, limit)
            : writer.try_update(log.present(seen.index),
                                known ? log.baseline(seen.index, seen.acked_tick) : Baseline(),
                                seen.acked, limit);
    if (!fits) break;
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
