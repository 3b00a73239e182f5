#include "client/desktop/start/names.h"

#include <algorithm>
#include <array>
#include <span>

#include "client/desktop/ui/words.h"
#include "common/content/text/text_file.h"

namespace switchback::desktop {
namespace {

struct Named {
  std::string_view name;
  std::string_view title;
  std::string_view blurb;
};

constexpr auto kVehicles = std::to_array<Named>({
    {"sedan", "menu.vehicle.sedan", "menu.blurb.sedan"},
    {"arcade", "menu.vehicle.arcade", "menu.blurb.arcade"},
    {"banger", "menu.vehicle.banger", "menu.blurb.banger"},
    {"barge", "menu.vehicle.barge", "menu.blurb.barge"},
    {"boat", "menu.vehicle.boat", "menu.blurb.boat"},
    {"crane", "menu.vehicle.crane", "menu.blurb.crane"},
    {"guard", "menu.vehicle.guard", "menu.blurb.guard"},
    {"helicopter", "menu.vehicle.helicopter", "menu.blurb.helicopter"},
    {"hovercraft", "menu.vehicle.hovercraft", "menu.blurb.hovercraft"},
    {"motorcycle", "menu.vehicle.motorcycle", "menu.blurb.motorcycle"},
    {"offroader", "menu.vehicle.offroader", "menu.blurb.offroader"},
    {"scout", "menu.vehicle.scout", "menu.blurb.scout"},
    {"tank", "menu.vehicle.tank", "menu.blurb.tank"},
    {"truck", "menu.vehicle.truck", "menu.blurb.truck"},
    {"turret", "menu.vehicle.turret", "menu.blurb.turret"},
});
constexpr auto kLevels = std::to_array<Named>({{"valley", "menu.level.valley"},
                                               {"circuit", "menu.level.circuit"},
                                               {"scrapyard", "menu.level.scrapyard"},
                                               {"proving-ground", "menu.level.proving_ground"},
                                               {"proving ground", "menu.level.proving_ground"}});
constexpr auto kModes = std::to_array<Named>({{"free", "menu.mode.free"},
                                              {"race", "menu.mode.race"},
                                              {"derby", "menu.mode.derby"},
                                              {"salvage", "menu.mode.salvage"}});

std::string title_in(std::span<const Named> table, const std::string& name) {
  const auto found = std::ranges::find(table, lower_case(name), &Named::name);
  return found == table.end() ? name : ui::tr(found->title);
}

}  // namespace

std::string vehicle_title(const Catalog& words, const std::string& name) {
  const auto* found = std::ranges::find(kVehicles, lower_case(name), &Named::name);
  return found == kVehicles.end() ? name : words(found->title);
}

std::string vehicle_title(const std::string& name) { return vehicle_title(ui::words(), name); }
std::string level_title(const std::string& name) { return title_in(kLevels, name); }
std::string mode_title(const std::string& name) { return title_in(kModes, name); }

std::string vehicle_blurb(const std::string& name) {
  const auto* found = std::ranges::find(kVehicles, name, &Named::name);
  return found == kVehicles.end() ? "" : ui::tr(found->blurb);
}

}  // namespace switchback::desktop
