#include "server/authority/snapshot_stream.h"

#include <algorithm>
#include <tuple>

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

// Whatever the client is sent must be in its view, so that it is told when to forget it.
void SnapshotStream::add_exact_interests(const SnapshotOrder& order) {
  const auto vehicles = order.log.whereabouts();
  for (const VehicleState& exact : order.exact.vehicles) {
    const auto index = static_cast<std::size_t>(
        std::ranges::lower_bound(vehicles, exact.id, {}, &Whereabouts::id) - vehicles.begin());
    const auto place = std::ranges::lower_bound(interests_, index, {}, &Interest::index);
    if (place == interests_.end() || place->index != index) interests_.insert(place, {index});
  }
}

// Walks the old view and the new one side by side, as both are in order of id.
void SnapshotStream::refresh_view(const SnapshotOrder& order) {
  const auto vehicles = order.log.whereabouts();
  choose_interests(vehicles, order.focus, seen_ids_, order.settings.interest, interests_);
  add_exact_interests(order);
  next_seen_.clear();
  seen_ids_.clear();
  auto old = seen_.begin();
  for (const Interest& interest : interests_) {
    const VehicleId id = vehicles[interest.index].id;
    for (; old != seen_.end() && old->id < id; ++old) removals_.push_back({old->id, next_});
    if (old != seen_.end() && old->id == id) {
      next_seen_.push_back(*old++);
    } else {
      next_seen_.push_back({.id = id, .since = next_});
      std::erase_if(removals_, [&](const Removal& removal) { return removal.id == id; });
    }
    if (std::ranges::count(order.exact.vehicles, id, &VehicleState::id) > 0) {
      next_seen_.back() = {.id = id, .since = next_, .priority = kWakingPriority, .exact = true};
    } else {
      next_seen_.back().exact = false;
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

// In order of priority, with the vehicles of a chain side by side.
void SnapshotStream::queue_updates(const SnapshotOrder& order) {
  const auto logs = order.log.vehicles();
  queue_.clear();
  bool any_joined = false;
  for (Seen& seen : seen_) {
    if (seen.exact) continue;
    const VehicleLog& log = logs[seen.index];
    if (log.asleep && seen.acked_tick >= log.changed) {
      seen.priority = 0;
      continue;
    }
    if (seen.acked_tick >= 0 && seen.acked_tick < log.woke) seen.priority += kWakingPriority;
    queue_.push_back({&seen, log.chain, seen.priority});
    any_joined = any_joined || log.chain != seen.index;
  }
  const auto rank = [](const Queued& each) {
    return std::tuple(-each.priority, each.chain, -each.seen->priority, each.seen->id);
  };
  if (any_joined) {
    std::ranges::sort(queue_, {},
                      [](const Queued& each) { return std::pair(each.chain, -each.priority); });
    for (std::size_t i = 1; i < queue_.size(); ++i) {
      if (queue_[i].chain == queue_[i - 1].chain) queue_[i].priority = queue_[i - 1].priority;
    }
  }
  std::ranges::sort(queue_, {}, rank);
}

void SnapshotStream::write_updates(const SnapshotOrder& order, std::size_t limit,
                                   SnapshotWriter& writer, Sent& sent) {
  queue_updates(order);
  std::size_t count = 0;
  std::size_t chain_start = 0;
  std::size_t chain_start_bit = 0;
  for (; count < queue_.size(); ++count) {
    if (queue_[count].chain != queue_[chain_start].chain) {
      chain_start = count;
      chain_start_bit = writer.bit_count();
    }
    const Seen& seen = *queue_[count].seen;
    const auto& states = order.log.vehicles()[seen.index].states;
    Baseline baseline;
    if (seen.acked_tick >= 0 && next_ - seen.acked.sequence < kBaselineSpan) {
      baseline = {states.find(seen.acked_tick),
                  static_cast<double>(sent.tick - seen.acked_tick) / order.settings.tick_rate};
    }
    if (!writer.try_update(*states.find(sent.tick), baseline, seen.acked, limit)) break;
  }
  // A chain goes whole or waits, unless it had all the room that there is.
  if (count < queue_.size() && chain_start > 0) {
    writer.withdraw(chain_start_bit);
    count = chain_start;
  }

  sent.updates.clear();
  for (const Queued& written : std::span(queue_).first(count)) {
    written.seen->priority = 0;
    sent.updates.push_back(written.seen->id);
  }
}

}  // namespace switchback
