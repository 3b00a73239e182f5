#include "client/desktop/hud/hud_values.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/text/server_text.h"
#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {

std::vector<hud::Ghost> HudValues::ghosts() const {
  std::vector<hud::Ghost> shown = all<hud::Ghost>();
  std::erase_if(shown, [](const hud::Ghost& ghost) { return ghost.positions.empty(); });
  return shown;
}

std::vector<TableRow> HudValues::rows(std::size_t count) const {
  constexpr std::size_t kLeaders = 3;
  std::vector<TableRow> table;
  for (const GameValues::Entry& entry : game.list(ValueScope::kVehicle)) {
    if (entry.name == hud::Row::kName)
      table.push_back({from_value<hud::Row>(entry.value), VehicleId{entry.owner.id}});
  }
  std::ranges::stable_sort(table, {}, &TableRow::position);
  if (table.size() <= count) return table;
  const auto own = std::ranges::find(table, followed, &TableRow::vehicle);
  const auto place = static_cast<std::size_t>(own != table.end() ? own - table.begin() : 0);
  const std::size_t leaders = std::min(kLeaders, count);
  table.resize(std::clamp(place + 1 + (count - leaders) / 2, count, table.size()));
  table.erase(table.begin() + static_cast<std::ptrdiff_t>(leaders),
              table.end() - static_cast<std::ptrdiff_t>(count - leaders));
  return table;
}

std::string HudValues::timer_text(const hud::Timer& timer) const {
  const Tick now = std::max(tick, timer.start);
  const Tick ticks = timer.end == 0 ? now - timer.start : std::max<Tick>(timer.end - now, 0);
  const long long ms = std::llround(static_cast<double>(ticks) * tick_seconds * 1000);
  return fmt::format("{}:{:02}.{}", ms / 60'000, ms / 1000 % 60, ms % 1000 / 100);
}

std::string HudValues::text(const hud::Text& source, double distance) const {
  return mode_text(game, ui::catalog().language(), source, [&](std::string_view name) {
    if (name == "distance") return fmt::format("{:.0f}", distance);
    if (name == "seconds_left") {
      const Tick end = game.read<RoundStatus>(kOfWorld).value_or(RoundStatus{}).end;
      return fmt::format("{:.0f}", std::ceil(std::max(0.0, -seconds_since(end))));
    }
    const std::optional<Action> action =
        name.starts_with("key:") ? action_named(name.substr(4)) : std::nullopt;
    return action ? ui::key_name(*action) : "";
  });
}

// A recording does not say which drivers are the server's own.
std::string HudValues::name_of(const PlayerView& driver) const {
  const auto name = game.read<hud::DriverName>(of_vehicle(driver.vehicle));
  return name && (driver.ai || player == 0) ? text(name->text) : driver.name;
}

void report_hud(const HudValues& values, std::map<std::string_view, std::string>& status) {
  status["ghosts"] = std::to_string(values.ghosts().size());
  status["banner"] = values.text(values.one<hud::Banner>().value_or(hud::Banner{}).text);
  hud::Card card = values.one<hud::Card>().value_or(hud::Card{});
  if (card.title) card.lines.insert(card.lines.begin(), *card.title);
  std::string& text = status["card"] = "";
  for (const hud::CardLine& line : card.lines) {
    text += (text.empty() ? "" : " | ") + values.text(line.label);
    if (line.value) text += " " + values.text(*line.value);
  }
}

}  // namespace switchback::desktop
