#include "client/replica/race_view.h"

#include <algorithm>

#include "proto/messages/messages.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxStandings = 8192;  // bounds what a server can make a client hold

}  // namespace

const Standing* RaceView::find(VehicleId vehicle) const {
  const auto found = std::ranges::find(standings, vehicle, &Standing::vehicle);
  return found != standings.end() ? &*found : nullptr;
}

void RaceView::absorb(const RaceUpdate& update) {
  if (update.status.number != status.number) standings.clear();
  status = update.status;
  for (const StandingChange& change : update.changes) {
    auto line = std::ranges::find(standings, change.vehicle, &Standing::vehicle);
    if (line == standings.end()) {
      if (standings.size() == kMaxStandings) continue;
      line = standings.insert(line, {change.vehicle});
    }
    line->progress = change.progress;
    if (change.laps) line->laps = *change.laps;
    if (change.name) line->name = {plain_text(change.name->text, kMaxNameSize), change.name->ai};
  }
  const auto position = [](const Standing& line) { return line.progress.position; };
  std::erase_if(standings, [&](const Standing& line) { return position(line) == 0; });
  std::ranges::sort(standings, {}, position);
}

}  // namespace switchback
