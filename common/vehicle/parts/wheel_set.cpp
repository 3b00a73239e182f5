#include "common/vehicle/parts/wheel_set.h"

#include <utility>

namespace switchback {
namespace {

template <class Part>
LaneItems<Part> parts_of(const LaneItems<Wheel>& wheels, Part Wheel::* part) {
  return {&(wheels[0]->*part), &(wheels[1]->*part), &(wheels[2]->*part), &(wheels[3]->*part)};
}

}  // namespace

WheelBatch::WheelBatch(const std::vector<Wheel>& all, std::size_t from)
    : first(from),
      count(std::min(kLanes, all.size() - from)),
      each(lanes_from(all, from)),
      paired(count == kLanes && each[0]->other == from + 1 && each[2]->other == from + 3),
      real(lane_numbers() < static_cast<double>(count)),
      radius(gather(each, [](const Wheel& wheel) { return wheel.radius(); })),
      inertia(gather(each, &Wheel::inertia)),
      rolling_resistance(gather(each, &Wheel::rolling_resistance)),
      suspension(parts_of(each, &Wheel::suspension)),
      tires(parts_of(each, &Wheel::tire)) {}

WheelSet::WheelSet(std::vector<Wheel> wheels) : wheels_(std::move(wheels)) {
  for (std::size_t first = 0; first < wheels_.size(); first += kLanes)
    batches_.emplace_back(wheels_, first);
}

}  // namespace switchback
