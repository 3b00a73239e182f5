#include "client/desktop/menu/mode_list.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include <utility>
#include "client/desktop/platform/child_process.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

constexpr std::chrono::seconds kListTimeout{20};

TitledName titled_name_of(const nlohmann::json& entry) {
  return {entry.at("name"), entry.at("titles")};
}

std::vector<ListedMode> ask_for_modes(const std::string& program,
                                      std::vector<std::string> arguments) {
  arguments.emplace_back("--list-modes");
  const std::string output = run_to_end(program, arguments, kListTimeout);
  const auto list =
      nlohmann::json::parse(output.substr(std::min(output.find("{\n"), output.size())));
  std::vector<ListedMode> modes;
  for (const nlohmann::json& entry : list.at("modes")) {
    ListedMode& mode = modes.emplace_back(
        ListedMode{titled_name_of(entry), entry.at("level"), entry.at("vehicle")});
    if (const nlohmann::json& max_ai = entry.at("max_ai"); !max_ai.is_null())
      mode.max_ai = std::clamp(max_ai.get<int>(), 0, kMaxHostedAi);
    for (const nlohmann::json& option : entry.at("options")) {
      mode.options.push_back({titled_name_of(option), option.at("default"), option.at("choices"),
                              option.at("min"), option.at("max")});
    }
    entry.at("only_vehicles").get_to(mode.only_vehicles);
    mode.needs_course = entry.at("needs_course");
    mode.description = {"", entry.at("descriptions")};
  }
  return modes;
}

}  // namespace

std::string TitledName::title(Language language) const {
  for (const Language each : {language, Language::kEnglish}) {
    if (const auto found = titles.find(tag_of(each)); found != titles.end()) return found->second;
  }
  return name;
}

std::vector<ListedMode> list_modes(const std::string& server_program) {
  try {
    return ask_for_modes(server_program, {});
  } catch (const std::exception& error) {
    log::warning("the server's modes cannot be listed: {}", error.what());
    return {};
  }
}

ListedMode describe_mode(const std::string& server_program, const std::string& path) {
  ListedMode mode = ask_for_modes(server_program, {"--mode=" + path}).at(0);
  mode.titles.emplace(tag_of(Language::kEnglish), std::exchange(mode.name, path));
  return mode;
}

ListedMode find_mode(std::span<const ListedMode> modes, const std::string& name) {
  const auto found =
      name.empty() ? modes.begin() : std::ranges::find(modes, name, &ListedMode::name);
  return found != modes.end() ? *found : ListedMode{{name}};
}

}  // namespace switchback::desktop
