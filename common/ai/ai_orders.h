// The AI drivers of vehicles that have been given orders from outside. A copy drives as this would.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

#include "common/ai/navigation/go_to.h"

namespace switchback {

struct AiOrder {
  enum class Type : std::uint8_t { kStop, kCruise, kRam, kRace, kGoTo };

  Type type = Type::kStop;
  Vec2 goal;
  std::optional<double> top_speed;
};

class AiOrders {
 public:
  // A server spreads a search for a way over its ticks. A world that may be restored cannot, since
  // the tiles that the first search built would speed up the second.
  enum class Search : bool { kSpread, kAtOnce };

  explicit AiOrders(Search search) : search_(search) {}
  // Spreads its searches, on the maps of a world's other drivers and within their budget.
  AiOrders(const World& world, std::shared_ptr<const Atlas> atlas,
           std::shared_ptr<Navigation> navigation)
      : search_(Search::kSpread),
        level_(world.compiled_level()),
        atlas_(std::move(atlas)),
        navigation_(std::move(navigation)) {}

  // Throws InputError for a race on a level with no route.
  void give(const World& world, VehicleId vehicle, const AiOrder& order);
  void cancel(VehicleId vehicle) { drivers_.erase(vehicle); }
  bool empty() const { return drivers_.empty(); }
  // Before each step. `on_end` hears once of each order to go somewhere, with null if it arrived.
  void drive(const World& world, const std::function<void(VehicleId, const Input&)>& set_input,
             const std::function<void(VehicleId, const Reason* failure)>& on_end);

 private:
  void use_level_of(const World& world);

  Search search_;
  std::shared_ptr<const CompiledLevel> level_;
  std::shared_ptr<const Atlas> atlas_;
  std::shared_ptr<Navigation> navigation_;
  std::map<VehicleId, std::variant<Driver, GoTo>> drivers_;
};

}  // namespace switchback
