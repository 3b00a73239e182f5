#include "server/modes/race/standings_feed.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/authority/authority.h"

namespace switchback {
namespace {

StandingChange whole(const Standing& line) {
  return {line.vehicle, line.progress, line.laps, line.name};
}

// There is always one, for the status.
std::vector<RaceUpdate> in_messages(const RaceStatus& status,
                                    const std::vector<StandingChange>& changes) {
  std::vector<RaceUpdate> messages{{status}};
  for (const StandingChange& change : changes) {
    if (messages.back().changes.size() == RaceUpdate::kMaxChanges) messages.push_back({status});
    messages.back().changes.push_back(change);
  }
  return messages;
}

}  // namespace

void StandingsFeed::greet_arrivals() {
  if (authority_.arrivals().empty()) return;
  std::vector<StandingChange> changes;
  changes.reserve(lines_.size());
  for (const auto& [vehicle, line] : lines_) changes.push_back(whole(line));
  for (const RaceUpdate& message : in_messages(status_, changes)) {
    for (const std::uint32_t player : authority_.arrivals()) authority_.send(player, message);
  }
}

void StandingsFeed::publish(const RaceStatus& status, std::span<const Standing> standings) {
  std::map<VehicleId, Standing> known = std::exchange(lines_, {});
  if (status.number != status_.number) known.clear();
  std::vector<StandingChange> changes;
  for (const Standing& line : standings) {
    lines_.emplace(line.vehicle, line);
    const auto old = known.extract(line.vehicle);
    if (!old.empty() && old.mapped() == line) continue;
    StandingChange& change = changes.emplace_back(whole(line));
    if (!old.empty() && old.mapped().laps == line.laps) change.laps.reset();
    if (!old.empty() && old.mapped().name == line.name) change.name.reset();
  }
  for (const auto& [vehicle, gone] : known) changes.push_back({vehicle});
  if (changes.empty() && status == status_) return;
  status_ = status;
  for (const RaceUpdate& message : in_messages(status, changes)) authority_.broadcast(message);
}

}  // namespace switchback
