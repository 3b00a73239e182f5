// The standings, as a client can put them together from its game values.
#pragma once

#include <algorithm>

#include "server/modes/race/race_values.h"
#include "tests/modes/match_session.h"

namespace switchback {

// The leader first. Only the line of the client's own vehicle has all of its progress, and `player`
// is 1 for any player.
inline std::vector<Standing> standings_of(const SessionClient& client) {
  const GameValues& values = values_of(client);
  std::vector<Standing> lines;
  for (const GameValues::Entry& entry : values.list(ValueScope::kVehicle)) {
    if (entry.name != hud::Row::kName) continue;
    const auto row = from_value<hud::Row>(entry.value);
    lines.push_back({VehicleId{entry.owner.id}, row.ai ? 0U : 1U, row.name,
                     values.read<RacerProgress>(entry.owner)
                         .value_or(RacerProgress{static_cast<std::uint16_t>(row.position)}),
                     values.read<RacerLaps>(entry.owner).value()});
  }
  std::ranges::sort(lines, {}, [](const Standing& line) { return line.progress.position; });
  return lines;
}

// Blank for a vehicle that is not in the race.
inline Standing line_of(const SessionClient& client, VehicleId vehicle) {
  const std::vector<Standing> lines = standings_of(client);
  const auto found = std::ranges::find(lines, vehicle, &Standing::vehicle);
  return found != lines.end() ? *found : Standing();
}

}  // namespace switchback
