#include "client/desktop/menu/setup_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include "client/desktop/ui/form_rows.h"
#include "client/desktop/ui/translation.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

constexpr std::array kOptionNumbers{1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100};

std::string choice_title(const std::string& choice) {
  if (choice.empty()) return ui::tr("menu.host.usual");
  return ui::catalog().has("menu.choice." + choice) ? ui::tr("menu.choice." + choice) : choice;
}

}  // namespace

using ui::tr;

std::vector<FormRow> SetupRows::game_rows() {
  HostSettings& host = settings_.host;
  const ListedMode mode = setup_.mode();
  std::vector<std::string> modes;
  for (const ListedMode& each : setup_.modes()) modes.push_back(each.name);
  std::vector<FormRow> rows{
      {.label = tr("menu.host.mode"),
       .value = mode.title(settings_.language),
       .step =
           step_through(modes, mode.name, [this](const auto& name) { setup_.choose_mode(name); })},
      {.label = tr("menu.host.level"),
       .value = level_name(host.level),
       .step = step_through(setup_.levels(), host.level,
                            [this](const auto& level) { setup_.choose_level(level); })},
      {.label = tr("menu.home.vehicle"),
       .value = settings_.spectate ? tr("menu.home.spectate") : vehicle_name(settings_.vehicle),
       .step = step_through(setup_.mode_vehicles(), settings_.vehicle,
                            [this](const auto& vehicle) { setup_.choose_vehicle(vehicle); })},
      paint_row(settings_.paint)};
  for (const ListedOption& option : mode.options) rows.push_back(option_row(option));
  const int ai = std::min(host.ai, mode.max_ai);
  rows.push_back({.label = tr("menu.host.ai"),
                  .value = std::to_string(ai),
                  .step = [&host, ai, count = static_cast<std::size_t>(mode.max_ai) + 1](
                              int direction) { host.ai = cycled(ai, direction, count); }});
  if (ai > 0) rows.push_back(skill_row());
  if (ai > 0 && mode.only_vehicles.empty()) rows.push_back(opponents_row());
  return rows;
}

FormRow SetupRows::audience_row() {
  HostSettings& host = settings_.host;
  const int reach = host.open ? 1 + static_cast<int>(host.port_mapping) : 0;
  FormRow row{.label = tr("menu.host.who"), .value = tr("menu.host.this_computer")};
  if (host.open) {
    row.value = host.port_mapping ? tr("menu.host.internet") : tr("menu.host.network");
    row.help = host.port_mapping ? tr("menu.host.internet_help", host.port)
                                 : tr("menu.host.network_help", host.port);
  }
  row.step = [&host, reach](int direction) {
    const int next = cycled(reach, direction, 3);
    host.open = next > 0;
    host.port_mapping = next > 1;
  };
  return row;
}

FormRow SetupRows::option_row(const ListedOption& option) {
  std::vector<std::string> choices = option.choices;
  if (choices.empty()) {
    choices.emplace_back();
    for (const int number : kOptionNumbers) {
      if (number >= option.min && number <= option.max) choices.push_back(std::to_string(number));
    }
  }
  const std::string value = setup_.option(option.name);
  const std::string shown = value.empty() ? option.default_text : value;
  return {.label = option.title(settings_.language),
          .value = choice_title(shown),
          .step = step_through(choices, shown, [this, name = option.name](const auto& choice) {
            setup_.set_option(name, choice);
          })};
}

FormRow SetupRows::skill_row() {
  double& skill = settings_.host.ai_skill;
  const int tenths = std::max(static_cast<int>(std::lround(10 * skill)), 7);
  return {.label = tr("menu.host.skill"),
          .value = tr("menu.skill." + std::to_string(tenths)),
          .step = step_through({7, 8, 9, 10}, tenths, [&skill](int next) { skill = next / 10.0; })};
}

FormRow SetupRows::opponents_row() {
  std::string& chosen = settings_.host.ai_vehicle;
  std::vector<std::string> choices = setup_.vehicles();
  choices.insert(choices.begin(), {kSameVehicle, kMixedVehicles});
  std::string title = vehicle_name(chosen);
  if (chosen == kSameVehicle) title = tr("menu.host.same");
  if (chosen == kMixedVehicles) title = tr("menu.host.mixed");
  return {.label = tr("menu.host.ai_vehicle"),
          .value = title,
          .step = step_through(choices, chosen, [&chosen](const auto& next) { chosen = next; })};
}

std::string SetupRows::vehicle_name(const std::string& vehicle) const {
  const LibraryItem* item = library_.find(vehicle);
  return item != nullptr ? item->name : vehicle_title(ui::catalog(), short_name(vehicle));
}

std::string SetupRows::level_name(const std::string& level) const {
  if (const LibraryItem* item = library_.find(level)) return item->name;
  const std::filesystem::path path(level);
  const bool names_folder = path.filename() == "level.toml" && path.has_parent_path();
  return level_title(ui::catalog(),
                     (names_folder ? path.parent_path().filename() : path.stem()).string());
}

Preview SetupRows::vehicle_preview(const std::string& vehicle) const {
  const LibraryItem* item = library_.find(vehicle);
  const std::string description =
      item != nullptr ? tr("menu.things.own_vehicle") : vehicle_description(ui::catalog(), vehicle);
  return {.vehicle = vehicle,
          .title = description.empty() ? "" : vehicle_name(vehicle),
          .description = description};
}

Preview SetupRows::mode_preview(const ListedMode& mode) const {
  const bool is_chosen = mode.name == settings_.host.mode;
  return {.level = is_chosen || mode.level.empty() ? settings_.host.level : mode.level,
          .title = mode.title(settings_.language),
          .description = mode.description.title(settings_.language)};
}

}  // namespace switchback::desktop
