#include "server/authority/snapshot_stream.h"

#include <algorithm>
#include <functional>

namespace switchback {
namespace {

// Bytes of updates that a snapshot has room for however small its budget.
constexpr std::size_t kLeastUpdateRoom = 128;
// A client takes no news of a sleeping vehicle to mean that it sleeps on, so waking cannot wait.
constexpr double kWakingPriority = 100;

}  // namespace

SnapshotStream::SnapshotStream(Sequence first) : next_(first), sent_(kBaselineSpan) {}

bool SnapshotStream::sees(VehicleId vehicle) const {
  return std::ranges::binary_search(seen_ids_, vehicle);
}

void SnapshotStream::acknowledge(const SnapshotAcks& acks) {
  for (int age = SnapshotAcks::kSpan - 1; age >= 0; --age) {
    const Sequence sequence = acks.newest - age;
    if (sequence <= acked_ || (acks.mask >> age & 1) == 0) continue;
    if (const Sent* sent = sent_.find(sequence)) acknowledge(sequence, *sent);
  }
}

void SnapshotStream::acknowledge(Sequence sequence, const Sent& sent) {
  acked_ = sequence;
  for (std::size_t i = 0; i < sent.updates.size(); ++i) {
    const auto seen = std::ranges::lower_bound(seen_, sent.updates[i], {}, &Seen::id);
    if (seen == seen_.end() || seen->id != sent.updates[i] || sequence < seen->since) continue;
    seen->acked_tick = sent.tick;
    seen->acked = {sequence, i};
  }
  std::erase_if(removals_, [&](const Removal& removal) {
    return sequence >= removal.since && std::ranges::count(sent.removals, removal.id) > 0;
  });
}

ByteView SnapshotStream::write(const SnapshotOrder& order, BitWriter& bits) {
  refresh_view(order);
  Sent& sent = sent_.put(next_);
  sent.tick = order.log.tick();
  encode_exact_part(order.exact, bits, sent.exact);
  sent.removals.clear();
  for (const Removal& removal : removals_) {
    if (sent.removals.size() < kMaxRemovals) sent.removals.push_back(removal.id);
  }

  SnapshotWriter writer(bits, {next_, sent.tick, order.timing});
  const Sent* old = sent_.find(acked_);
  writer.write_exact(sent.exact, old != nullptr ? old->exact : ByteView(), acked_);
  writer.write_removals(sent.removals);
  const std::size_t limit = std::max(order.budget, bits.byte_count() + kLeastUpdateRoom);
  write_updates(order, std::min(limit, order.max_size), writer, sent);
  ++next_;
  return writer.finish();
}

// Walks the old view and the new one side by side, as both are in order of id.
void SnapshotStream::refresh_view(const SnapshotOrder& order) {
  const auto vehicles = order.log.whereabouts();
  choose_interests(vehicles, order.focus, seen_ids_, order.settings.interest, interests_);
  next_seen_.clear();
  seen_ids_.clear();
  auto old = seen_.begin();
  for (const Interest& interest : interests_) {
    const VehicleId id = vehicles[interest.index].id;
    if (std::ranges::count(order.exact.vehicles, id, &VehicleState::id) > 0) continue;
    for (; old != seen_.end() && old->id < id; ++old) removals_.push_back({old->id, next_});
    if (old != seen_.end() && old->id == id) {
      next_seen_.push_back(*old++);
    } else {
      next_seen_.push_back({.id = id, .since = next_});
      std::erase_if(removals_, [&](const Removal& removal) { return removal.id == id; });
    }
    next_seen_.back().index = interest.index;
    next_seen_.back().priority += interest.weight;
    seen_ids_.push_back(id);
  }
  for (; old != seen_.end(); ++old) removals_.push_back({old->id, next_});
  seen_.swap(next_seen_);

  // A client that acknowledges nothing must not make this list grow for ever.
  const std::size_t most = 8 * order.settings.interest.max_in_view;
  if (removals_.size() > most) {
    removals_.erase(removals_.begin(), removals_.end() - static_cast<std::ptrdiff_t>(most));
  }
}

void SnapshotStream::write_updates(const SnapshotOrder& order, std::size_t limit,
                                   SnapshotWriter& writer, Sent& sent) {
  const auto logs = order.log.vehicles();
  queue_.clear();
  for (Seen& seen : seen_) {
    const VehicleLog& log = logs[seen.index];
    if (log.asleep && seen.acked_tick >= log.changed) {
      seen.priority = 0;
      continue;
    }
    if (seen.acked_tick >= 0 && seen.acked_tick < log.woke) seen.priority += kWakingPriority;
    queue_.push_back(&seen);
  }
  std::ranges::sort(queue_, [](const Seen* a, const Seen* b) {
    return a->priority != b->priority ? a->priority > b->priority : a->id < b->id;
  });

  sent.updates.clear();
  for (Seen* seen : queue_) {
    const auto& states = logs[seen->index].states;
    Baseline baseline;
    if (seen->acked_tick >= 0 && next_ - seen->acked.sequence < kBaselineSpan) {
      baseline = {states.find(seen->acked_tick),
                  static_cast<double>(sent.tick - seen->acked_tick) / order.settings.tick_rate};
    }
    if (!writer.try_update(*states.find(sent.tick), baseline, seen->acked, limit)) return;
    seen->priority = 0;
    sent.updates.push_back(seen->id);
  }
}

}  // namespace switchback
