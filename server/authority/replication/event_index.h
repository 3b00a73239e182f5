// A tick's events by vehicle, so that finding a client's costs no more in a pile-up of thousands
// than the size of its view.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "common/world/event.h"

namespace switchback {

class EventIndex {
 public:
  // The events stay where they are until the next call.
  void rebuild(std::span<const Event> events);

  // Adds those that involve `own`, until the list has `max_count`.
  void add_own(VehicleId own, std::size_t max_count, std::vector<Event>& list) const;
  // The same for the other events of the vehicles in `view`.
  void add_in_view(std::span<const VehicleId> view, VehicleId own, std::size_t max_count,
                   std::vector<Event>& list) const;

 private:
  using Entry = std::pair<VehicleId, std::uint32_t>;

  std::span<const Event> events_;
  std::vector<Entry> entries_;  // in order, for both vehicles of each event
};

}  // namespace switchback
