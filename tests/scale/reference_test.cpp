// The tuned parts of a snapshot agree with plain versions of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "common/core/random.h"
#include "common/core/sorted_table.h"
#include "proto/state/state_delta.h"
#include "server/authority/replication/event_index.h"
#include "server/authority/replication/interest.h"

namespace switchback {
namespace {

// The rule of docs/internals/replication.md, tried on every vehicle.
std::vector<VehicleId> plain_view(const WorldState& state, const VehicleLocation& focus,
                                  const std::vector<VehicleId>& before, std::size_t most) {
  std::vector<std::pair<double, VehicleId>> ranked;
  for (const VehicleState& other : state.vehicles) {
    const Vec3 offset = other.body.position - focus.position;
    const double range = length(offset);
    const double approach = -dot(offset, other.body.velocity - focus.velocity);
    double reach = range - 3 * (approach > 0 ? approach / range : 0);
    if (std::ranges::count(before, other.id) > 0) reach /= 1.15;
    if (reach <= 300) ranked.emplace_back(std::max(reach, range / 2.3), other.id);
  }
  std::ranges::sort(ranked);
  std::vector<VehicleId> view;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) view.push_back(ranked[i].second);
  std::ranges::sort(view);
  return view;
}

TEST(Interest, TheGridFindsWhatAScanOfEveryVehicleDoes) {
  Random random(1);
  const auto within = [&](double most) {
    return Vec3{random.between(-most, most), random.between(-most, most),
                random.between(0, most / 20)};
  };
  SpatialGrid grid;
  std::vector<Interest> chosen;
  for (int trial = 0; trial < 120; ++trial) {
    const double spread = std::array{0.0, 50.0, 600.0, 8000.0}[trial % 4];
    const double speed = std::array{0.0, 30.0, 300.0}[trial % 3];
    WorldState state;
    state.vehicles.resize(trial < 4 ? 0 : random.below(400));
    std::uint32_t id = 0;
    for (VehicleState& vehicle : state.vehicles) {
      vehicle.id = VehicleId{id += 2};
      vehicle.body = {.position = within(spread), .velocity = within(speed)};
    }
    grid.rebuild(state);
    const InterestSettings settings{.max_in_view = 1 + random.below(96)};
    VehicleLocation focus{.position = within(1.2 * spread), .velocity = within(speed)};
    std::vector<VehicleId> view;
    double horizon = random.between(0, 400);
    for (int move = 0; move < 8; ++move, focus.position += within(20)) {
      const std::vector<VehicleId> expected = plain_view(state, focus, view, settings.max_in_view);
      horizon = choose_interests(grid, focus, view, settings, horizon, chosen);
      view.clear();
      for (const Interest& interest : chosen) view.push_back(interest.id);
      ASSERT_EQ(view, expected) << "trial " << trial;
    }
  }
}

TEST(Delta, ACopyOfItsCodeReadsBackWhateverTheSizeOfTheDifferences) {
  Random random(2);
  BitWriter codes;
  for (int trial = 0; trial < 2000; ++trial) {
    const QuantizedState old{.discrete = {7, 1},
                             .reals = std::vector<std::int64_t>(random.below(50))};
    QuantizedState state = old;
    const std::uint64_t spread = std::uint64_t{1} << random.below(40);
    const auto vary = [&](auto& numbers) {
      for (std::int64_t& number : numbers) number = unzigzag(random.below(spread));
    };
    state.used_reals = ~std::uint64_t{0};
    vary(state.reals);
    vary(state.body.position);
    vary(state.body.velocity);
    vary(state.body.orientation);
    if (random.chance(0.1)) ++state.discrete[1];
    if (random.chance(0.1)) state.body.largest = 3;
    const Baseline baseline{random.chance(0.9) ? &old : nullptr, 0.05};
    const BitRange delta = write_delta(codes, state, Precision::kFull, baseline);

    const int offset = static_cast<int>(random.below(8));
    BitWriter copy;
    copy.write_bits(0, offset);
    copy.append(codes, delta);
    BitReader bits(copy.bytes());
    bits.read_bits(offset);
    QuantizedState received;
    read_delta(bits, received, baseline);
    ASSERT_TRUE(bits.finished()) << "trial " << trial;
    ASSERT_EQ(received, state) << "trial " << trial;
  }
}

TEST(EventIndex, FindsWhatAScanOfEveryEventDoes) {
  Random random(4);
  const auto any_vehicle = [&] { return VehicleId{static_cast<std::uint32_t>(random.below(40))}; };
  EventIndex index;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Event> events;
    for (auto left = random.below(60); left > 0; --left) {
      const Event event{
          .tick = std::ssize(events), .vehicle = any_vehicle(), .other = any_vehicle()};
      if (event.vehicle != kNoVehicle && event.vehicle != event.other) events.push_back(event);
    }
    std::vector<VehicleId> view;
    for (std::uint32_t id = 1; id < 40; ++id) {
      if (random.chance(0.3)) view.push_back(VehicleId{id});
    }
    const VehicleId own = any_vehicle();
    std::vector<Event> expected = events;
    std::erase_if(expected, [&](const Event& event) {
      const bool involved = own != kNoVehicle && (event.vehicle == own || event.other == own);
      return !involved && std::ranges::count(view, event.vehicle) == 0;
    });

    index.rebuild(events);
    std::vector<Event> found;
    index.add_own(own, 100, found);
    index.add_in_view(view, own, 100, found);
    std::ranges::sort(found, {}, &Event::tick);
    ASSERT_EQ(found, expected) << "trial " << trial;
  }
}

TEST(SortedTable, AgreesWithAMapAndKeepsItsEntriesInPlace) {
  Random random(3);
  SortedTable<std::uint64_t, int> table;
  std::map<std::uint64_t, const int*> places;
  for (int step = 0; step < 2000; ++step) {
    const std::uint64_t key = random.below(60);
    ASSERT_EQ(table.find(key), places.contains(key) ? places[key] : nullptr);
    if (random.chance(0.5)) {
      places.emplace(key, &table.emplace(key, step));
    } else {
      table.erase(key);
      places.erase(key);
    }
    ASSERT_TRUE(
        std::ranges::equal(table.entries(), places, [](const auto& entry, const auto& place) {
          return entry.first == place.first && &entry.second == place.second;
        }));
  }
}

}  // namespace
}  // namespace switchback
