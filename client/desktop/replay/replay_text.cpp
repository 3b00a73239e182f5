#include "client/desktop/replay/replay_text.h"

#include <algorithm>

#include "common/vehicle/vehicle_params.h"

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

std::string vehicle_title(const Catalog& words, const ShownTick& shown, VehicleId id) {
  const ShownVehicle* vehicle = shown.find(id);
  if (vehicle == nullptr) return words("replay.nobody");
  const std::string& model = shown.world->params(vehicle->state.model).name;
  const auto driver = std::ranges::find(shown.players, id, &PlayerView::vehicle);
  if (driver == shown.players.end()) return words("replay.undriven", model, number_of(id));
  return driver->name.starts_with(model) ? driver->name
                                         : words("replay.driven", driver->name, model);
}

std::vector<std::string> flaws_of(const Catalog& words, const Reel& reel) {
  const Recording& recording = reel.recording();
  const std::string end = clock_text(recording, recording.last_tick());
  std::vector<std::string> flaws;
  if (recording.ends_in_damage()) {
    flaws.push_back(words("replay.damaged_end", end));
  } else if (!recording.complete()) {
    flaws.push_back(words("replay.cut_short", end));
  }
  if (const auto& damaged = reel.playback().damaged_segments(); !damaged.empty()) {
    const Tick first = recording.ticks_of(*damaged.begin()).first;
    flaws.push_back(words("replay.damaged_parts", clock_text(recording, first)));
  }
  if (!reel.has_same_physics()) flaws.push_back(words("replay.other_physics"));
  return flaws;
}

}  // namespace switchback::desktop
