#include "client/desktop/replay/replay_text.h"

#include <algorithm>

namespace switchback::desktop {

std::string clock_text(const Recording& recording, Tick tick, bool hundredths) {
  const Tick ticks = tick - recording.first_tick();
  const int rate = recording.header().tick_rate;
  const Tick seconds = ticks / rate;
  const std::string whole = seconds < 3600 ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
                                           : fmt::format("{}:{:02}:{:02}", seconds / 3600,
                                                         seconds / 60 % 60, seconds % 60);
  return hundredths ? fmt::format("{}.{:02}", whole, ticks % rate * 100 / rate) : whole;
}

std::string vehicle_title(const Catalog& catalog, const ShownTick& shown, VehicleId id) {
  const ShownVehicle* vehicle = shown.find(id);
  if (vehicle == nullptr) return catalog("replay.nobody");
  const std::string& model = shown.world->params(vehicle->state.model).name;
  const auto driver = std::ranges::find(shown.players, id, &PlayerView::vehicle);
  if (driver == shown.players.end()) return catalog("replay.undriven", model, number_of(id));
  return driver->name.starts_with(model) ? driver->name
                                         : catalog("replay.driven", driver->name, model);
}

std::vector<std::string> recording_warnings(const Catalog& catalog,
                                            const ReplayPlayer& replay_player) {
  const Recording& recording = replay_player.recording();
  const std::string end = clock_text(recording, recording.last_tick());
  std::vector<std::string> warnings;
  if (recording.ends_in_damage()) {
    warnings.push_back(catalog("replay.damaged_end", end));
  } else if (!recording.complete()) {
    warnings.push_back(catalog("replay.cut_short", end));
  }
  if (const auto& damaged = replay_player.playback().damaged_segments(); !damaged.empty()) {
    const Tick first = recording.ticks_of(*damaged.begin()).first;
    warnings.push_back(catalog("replay.damaged_parts", clock_text(recording, first)));
  }
  if (!replay_player.has_same_physics()) warnings.push_back(catalog("replay.other_physics"));
  return warnings;
}

}  // namespace switchback::desktop
