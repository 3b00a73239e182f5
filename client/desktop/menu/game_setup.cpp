#include "client/desktop/menu/game_setup.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <utility>
#include "common/content/load.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

// Besides the chosen ones. Each player downloads them all and each replay holds them, so one with a
// glTF model is offered only when it is chosen.
constexpr std::size_t kMaxOwnOffers = 32;

bool is_path(const std::string& word) {
  return word.find_first_of("/\\") != std::string::npos || word.ends_with(".toml");
}

bool is_gone(const std::string& word) {
  std::error_code error;
  return is_path(word) && !std::filesystem::exists(word, error);
}

bool has_word(std::span<const std::string> words, const std::string& word) {
  return std::ranges::count(words, word) > 0;
}

std::vector<std::string> option_words(const std::string& options) {
  std::istringstream words(options);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

GameSetup::GameSetup(Settings& settings, const Library& library,
                     std::vector<ListedMode> shipped_modes)
    : settings_(settings),
      host_(settings.host),
      library_(library),
      shipped_modes_(std::move(shipped_modes)) {
  for (const std::string& name : shipped_vehicles()) {
    const VehicleParams params = load_vehicle(name);
    if (!seats_of(params).empty()) kinds_[name] = kind_name(params);
  }
  for (const std::string& name : shipped_levels()) {
    if (!read_heading(name).has_course) shipped_without_course_.push_back(name);
  }
  const ListedMode chosen = mode();
  own_vehicle_ = settings.vehicle == chosen.vehicle ? shipped_vehicles().front() : settings.vehicle;
  if (host_.level != chosen.level && host_.level != HostSettings().level) own_level_ = host_.level;
}

std::vector<ListedMode> GameSetup::modes() const {
  std::vector<ListedMode> all = shipped_modes_;
  for (const std::string& path : library_.usable(LibraryItem::Kind::kMode))
    all.push_back(library_.find(path)->mode);
  return all;
}

std::vector<std::string> GameSetup::levels() const {
  std::vector<std::string> all = shipped_levels();
  std::ranges::copy(library_.usable(LibraryItem::Kind::kLevel), std::back_inserter(all));
  if (!own_level_.empty() && !has_word(all, own_level_)) all.push_back(own_level_);
  if (mode().needs_course)
    std::erase_if(all, [&](const std::string& level) { return lacks_course(level); });
  return all;
}

bool GameSetup::lacks_course(const std::string& level) const {
  const LibraryItem* item = library_.find(level);
  return item != nullptr ? !item->has_course : has_word(shipped_without_course_, level);
}

std::vector<std::string> GameSetup::vehicles() const {
  std::vector<std::string> all = shipped_vehicles();
  std::erase_if(all, [&](const std::string& name) { return !kinds_.contains(name); });
  for (const std::string& path : library_.usable(LibraryItem::Kind::kVehicle)) {
    if (!seats_of(*library_.find(path)->vehicle).empty()) all.push_back(path);
  }
  return all;
}

std::vector<std::string> GameSetup::mode_vehicles() const {
  const ListedMode chosen = mode();
  if (!chosen.only_vehicles.empty()) return chosen.only_vehicles;
  std::vector<std::string> all = vehicles();
  if (!chosen.vehicle.empty()) {
    std::erase(all, chosen.vehicle);
    all.insert(all.begin(), chosen.vehicle);
  }
  return all;
}

ListedMode GameSetup::mode() const { return find_mode(modes(), host_.mode); }

bool GameSetup::suits(const ListedMode& mode, const std::string& level) const {
  return mode.needs_course ? !lacks_course(level) : mode.level.empty();
}

void GameSetup::choose_mode(const std::string& name) {
  host_.mode = name;
  host_.options.clear();
  const ListedMode chosen = mode();
  host_.level = chosen.level.empty() ? HostSettings().level : chosen.level;
  if (!own_level_.empty() && suits(chosen, own_level_)) host_.level = own_level_;
  settings_.vehicle = chosen.vehicle.empty() ? own_vehicle_ : chosen.vehicle;
}

void GameSetup::choose_level(const std::string& level) {
  own_level_ = host_.level = level;
  if (mode().needs_course) host_.options.clear();  // laps may not suit the new one
}

void GameSetup::choose_vehicle(const std::string& vehicle) {
  own_vehicle_ = settings_.vehicle = vehicle;
  settings_.spectate = false;
}

void GameSetup::choose(const LibraryItem& item) {
  settle();
  if (item.kind == LibraryItem::Kind::kMode) return choose_mode(item.path);
  const bool is_level = item.kind == LibraryItem::Kind::kLevel;
  const ListedMode chosen = mode();
  if (is_level ? !suits(chosen, item.path) : !chosen.only_vehicles.empty())
    choose_mode(find_mode(shipped_modes_, "").name);
  is_level ? choose_level(item.path) : choose_vehicle(item.path);
}

void GameSetup::settle() {
  if (is_gone(own_level_)) own_level_.clear();
  if (is_gone(own_vehicle_)) own_vehicle_ = shipped_vehicles().front();
  if (is_gone(host_.mode)) host_.mode.clear();
  if (is_gone(host_.level) || is_gone(settings_.vehicle)) choose_mode(std::string(host_.mode));
  const auto first = std::ranges::find(shipped_modes_, true, &ListedMode::needs_course);
  if (host_.mode.empty() && own_level_.empty() && first != shipped_modes_.end())
    choose_mode(first->name);
  const ListedMode chosen = mode();
  host_.mode = chosen.name;  // even the default, which a variable of the server's might change
  if (!chosen.only_vehicles.empty() && !has_word(chosen.only_vehicles, settings_.vehicle))
    settings_.vehicle = chosen.only_vehicles.front();
}

std::string GameSetup::option(const std::string& name) const {
  for (const std::string& word : option_words(host_.options)) {
    if (word.starts_with(name + "=")) return word.substr(name.size() + 1);
  }
  return "";
}

void GameSetup::set_option(const std::string& name, const std::string& value) {
  std::vector<std::string> words = option_words(host_.options);
  std::erase_if(words, [&](const std::string& word) { return word.starts_with(name + "="); });
  if (!value.empty()) words.push_back(name + "=" + value);
  host_.options = fmt::to_string(fmt::join(words, " "));
}

std::vector<std::string> GameSetup::server_flags() const {
  const ListedMode chosen = mode();
  std::vector<std::string> flags{fmt::format("--ai={}", std::min(host_.ai, chosen.max_ai)),
                                 fmt::format("--ai-skill={}", host_.ai_skill)};
  for (const ListedOption& each : chosen.options) {
    if (const std::string value = option(each.name); !value.empty())
      flags.push_back(fmt::format("--{}={}", each.name, value));
  }
  const std::vector<std::string> offered = offered_vehicles();
  if (chosen.only_vehicles.empty() && std::ranges::any_of(offered, is_path)) {
    for (const std::string& vehicle : offered) flags.push_back("--vehicle=" + vehicle);
  }
  for (const std::string& vehicle : opponents_vehicles(offered))
    flags.push_back("--ai-vehicle=" + short_name(vehicle));
  return flags;
}

std::string GameSetup::vehicle_to_ask_for(bool is_own_server) const {
  if (settings_.spectate) return "";
  if (!is_path(settings_.vehicle)) return settings_.vehicle;
  return is_own_server ? short_name(settings_.vehicle) : "";
}

// A server knows each by its file's stem. Of two with one stem it gets the chosen one, or the
// first.
std::vector<std::string> GameSetup::offered_vehicles() const {
  if (const ListedMode chosen = mode(); !chosen.only_vehicles.empty()) return chosen.only_vehicles;
  std::vector<std::string> offered;
  const auto offer = [&](const std::string& vehicle, bool is_chosen) {
    const auto same = std::ranges::find(offered, short_name(vehicle), short_name);
    if (same != offered.end()) {
      if (is_chosen) *same = vehicle;
    } else if (const LibraryItem* item = library_.find(vehicle);
               is_chosen || item == nullptr ||
               (!item->has_model && offered.size() < kinds_.size() + kMaxOwnOffers)) {
      offered.push_back(vehicle);
    }
  };
  for (const std::string& vehicle : mode_vehicles()) offer(vehicle, false);
  if (has_word(vehicles(), host_.ai_vehicle)) offer(host_.ai_vehicle, true);
  if (is_path(settings_.vehicle) || has_word(shipped_vehicles(), settings_.vehicle))
    offer(settings_.vehicle, true);
  return offered;
}

std::vector<std::string> GameSetup::opponents_vehicles(std::span<const std::string> offered) const {
  const auto kind_of = [&](const std::string& vehicle) {
    if (kinds_.contains(vehicle)) return kinds_.at(vehicle);
    const LibraryItem* item = library_.find(vehicle);
    const bool has_seat = item != nullptr && item->vehicle && !seats_of(*item->vehicle).empty();
    return has_seat ? std::string(kind_name(*item->vehicle)) : std::string();
  };
  const std::string own_kind = kind_of(settings_.vehicle);
  std::vector<std::string> chosen;
  std::ranges::copy_if(offered, std::back_inserter(chosen), [&](const std::string& vehicle) {
    if (host_.ai_vehicle == kSameVehicle) return vehicle == settings_.vehicle && !own_kind.empty();
    if (host_.ai_vehicle == kMixedVehicles) return kind_of(vehicle) == own_kind;
    return vehicle == host_.ai_vehicle;
  });
  return chosen;
}

}  // namespace switchback::desktop
