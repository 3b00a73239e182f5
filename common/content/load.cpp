#include "common/content/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/assets/assets.h"
#include "common/content/text/file_formats.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/key_scanner.h"
#include "common/content/toml/toml_node.h"
#include "common/content/vehicle_file.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {
namespace {

// One folder of the shipped assets.
struct AssetFolder {
  std::string_view noun;
  std::string_view default_name;
};
constexpr AssetFolder kVehicles{"vehicle", "sedan"};
constexpr AssetFolder kLevels{"level", "valley"};

std::vector<std::string> names_in(const AssetFolder& folder) {
  const std::string prefix = fmt::format("{}s/", folder.noun);
  std::vector<std::string> names;
  for (const Asset& asset : embedded_assets()) {
    if (!asset.path.starts_with(prefix) || !asset.path.ends_with(".toml")) continue;
    const std::string name = short_name(std::string(asset.path));
    names.insert(name == folder.default_name ? names.begin() : names.end(), name);
  }
  return names;
}

const Asset* find_in(const AssetFolder& folder, const std::string& name) {
  const auto assets = embedded_assets();
  const auto found =
      std::ranges::find(assets, fmt::format("{}s/{}.toml", folder.noun, name), &Asset::path);
  return found == assets.end() ? nullptr : &*found;
}

std::string text_of(const AssetFolder& folder, const std::string& name_or_file) {
  if (const Asset* asset = find_in(folder, name_or_file)) return std::string(asset->bytes);
  std::error_code error;
  if (name_or_file.find_first_of("/.") == std::string::npos &&
      !std::filesystem::exists(name_or_file, error)) {
    const std::vector<std::string> names = names_in(folder);
    throw InputError(fmt::format(
        "{} is neither a file nor a shipped {}; {}", in_quotes(name_or_file), folder.noun,
        suggest_choice(name_or_file, std::vector<std::string_view>(names.begin(), names.end()))));
  }
  refuse_other_formats(name_or_file, FileRole::kToml);
  return read_file(name_or_file, kMaxTomlBytes);
}

// By which format knows more of the file's top-level keys, so that one misspelled key is no matter.
const AssetFolder& folder_for(std::string_view text, const std::string& file) {
  const TomlNode root = parse_toml(text, file, [&](std::string_view /*line*/) {
    return has_format_of(text, file, vehicle_keys()) || has_format_of(text, file, level_keys());
  });
  const auto count_in = [&](const std::vector<std::string>& keys) {
    return std::ranges::count_if(keys, [&](auto& key) { return root.find(key).has_value(); });
  };
  return count_in(vehicle_keys()) > count_in(level_keys()) ? kVehicles : kLevels;
}

bool has_course(const TomlNode& level) {
  const auto has_loop = [&](std::string_view key) {
    const std::optional<TomlNode> list = level.find(key);
    return list && std::ranges::any_of(list->children(), [](const TomlNode& route) {
             return route.find("closed").value_or(TomlNode{}).boolean;
           });
  };
  const std::optional<TomlNode> terrain = level.find("terrain");
  return level.find("race") || has_loop("route") || has_loop("road") ||
         (terrain && terrain->find("generator"));
}

}  // namespace

VehicleParams load_vehicle(const std::string& name_or_file) {
  return parse_vehicle(text_of(kVehicles, name_or_file), name_or_file);
}

VehicleParams load_vehicle(const std::string& name_or_file, std::vector<std::string>& files) {
  return parse_vehicle(text_of(kVehicles, name_or_file), name_or_file, &files);
}

Level load_level(const std::string& name_or_file, LevelTables tables) {
  return parse_level(text_of(kLevels, name_or_file), name_or_file, tables);
}

std::vector<std::string> shipped_vehicles() { return names_in(kVehicles); }
std::vector<std::string> shipped_levels() { return names_in(kLevels); }

std::string short_name(const std::string& name_or_file) {
  return std::filesystem::path(name_or_file).stem().string();
}

std::optional<std::string> vehicle_path(const std::string& name_or_file) {
  if (find_in(kVehicles, name_or_file) != nullptr) return std::nullopt;
  return name_or_file;
}

FileHeading read_heading(const std::string& file) {
  const std::string text = text_of(kLevels, file);
  const bool is_vehicle = &folder_for(text, file) == &kVehicles;
  const TomlNode root = parse_toml(text, file);
  return {is_vehicle, std::string(root.find("name").value_or(TomlNode{}).text), has_course(root)};
}

CheckedFile check_file(const std::string& name_or_file, LevelTables tables) {
  const std::string text =
      text_of(find_in(kLevels, name_or_file) != nullptr ? kLevels : kVehicles, name_or_file);
  if (&folder_for(text, name_or_file) == &kVehicles) return check_vehicle(text, name_or_file);
  const Level level = parse_level(text, name_or_file, tables);
  return {.summary = fmt::format("level {}, {:g} by {:g} m", in_quotes(level.name),
                                 level.terrain.size().x, level.terrain.size().y)};
}

}  // namespace switchback
