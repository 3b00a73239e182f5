// What modes have decided, for the server's report and its stored records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/ids.h"
#include "common/core/value_fields.h"

namespace switchback {

// A player's whole lap in one model, which the server stores if it is the best.
struct PlayerLap {
  std::uint32_t player = 0;
  std::string name;
  ModelId model{};
  double seconds = 0;
};

struct ModeReport {
  static constexpr std::size_t kMaxResults = 100;

  // With an empty list and zero counts for each mode of the registry.
  ModeReport();

  // A struct with a field list. The oldest of a full list is dropped.
  template <class Result>
  void add_result(std::string_view list, const Result& result) {
    keep(list, to_value(result, Defaults::kKeep));
  }
  // Adds that of a later match, whose values take the place of these.
  void add(const ModeReport& later);

  std::map<std::string_view, std::uint64_t> events;
  std::map<std::string_view, std::deque<Value>> results;
  Value::Table values;                 // the world's game values, when the match ended
  std::vector<PlayerLap> player_laps;  // that ended in the last update

 private:
  void keep(std::string_view list, Value result);
};

}  // namespace switchback
