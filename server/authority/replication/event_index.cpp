#include "server/authority/replication/event_index.h"

#include <algorithm>

#include "common/core/assert.h"

namespace switchback {

void EventIndex::rebuild(std::span<const Event> events) {
  events_ = events;
  entries_.clear();
  for (std::uint32_t i = 0; i < events.size(); ++i) {
    for (const VehicleId vehicle : {events[i].vehicle, events[i].other}) {
      if (vehicle != kNoVehicle) entries_.emplace_back(vehicle, i);
    }
  }
  std::ranges::sort(entries_);
}

void EventIndex::add_own(VehicleId own, std::size_t max_count, std::vector<Event>& list) const {
  for (const Entry& entry : std::ranges::equal_range(entries_, own, {}, &Entry::first)) {
    if (list.size() < max_count) list.push_back(events_[entry.second]);
  }
}

// Each of the two lists skips ahead to the other, so the shorter one bounds the steps.
void EventIndex::add_in_view(std::span<const VehicleId> view, VehicleId own, std::size_t max_count,
                             std::vector<Event>& list) const {
  SB_ASSERT(std::ranges::is_sorted(view));
  auto entry = entries_.begin();
  auto seen = view.begin();
  while (entry != entries_.end() && seen != view.end() && list.size() < max_count) {
    if (entry->first < *seen) {
      entry = std::ranges::lower_bound(entry, entries_.end(), *seen, {}, &Entry::first);
    } else if (*seen < entry->first) {
      seen = std::ranges::lower_bound(seen, view.end(), entry->first);
    } else {
      const Event& event = events_[(entry++)->second];
      const bool is_own = own != kNoVehicle && (event.vehicle == own || event.other == own);
      if (event.vehicle == *seen && !is_own) list.push_back(event);
    }
  }
}

}  // namespace switchback
