#include "server/modes/mode.h"

#include <algorithm>
#include <cmath>

namespace switchback {

// The line takes the first free slot, or else that of the oldest.
void ModeContext::say(ValueOwner to, hud::Text text, VehicleId speaker) const {
  constexpr std::size_t kSlots = 8;
  const std::vector<GameValues::Entry> lines = values.list(to, "line.");
  const auto oldest = std::ranges::min_element(lines, {}, [](const GameValues::Entry& line) {
    return from_value<hud::SpokenLine>(line.value).tick;
  });
  const auto slot = lines.size() < kSlots ? std::ssize(lines) : oldest - lines.begin();
  values.put(to, hud::SpokenLine{world.tick(), speaker, std::move(text)}, std::to_string(slot));
}

void ModeContext::show_mode(const Value::Table& catalogs) const {
  values.clear();
  values.set(kOfWorld, "mode", settings.mode);
  for (const auto& [language, texts] : catalogs) values.set(kOfCatalogs, language, texts);
}

Tick ModeContext::ticks(double seconds) const { return std::llround(seconds * world.tick_rate()); }

bool ModeContext::needs_placing(VehicleId vehicle) const {
  return std::ranges::any_of(world.events(), [&](const Event& event) {
    return event.vehicle == vehicle &&
           (event.type == EventType::kResetRequested || event.type == EventType::kLeftLevel);
  });
}

}  // namespace switchback
