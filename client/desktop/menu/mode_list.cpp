#include "client/desktop/menu/mode_list.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/desktop/platform/child_process.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

constexpr std::chrono::seconds kListTimeout{20};

std::string output_of(ChildProcess& child) {
  const auto deadline = std::chrono::steady_clock::now() + kListTimeout;
  std::string output;
  for (bool ended = false; !ended; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    ended = child.status() || std::chrono::steady_clock::now() > deadline;
    for (const std::string& line : child.take_lines()) output += line;
  }
  return output;
}

TitledName titled_name_of(const nlohmann::json& entry) {
  return {entry.at("name"), entry.at("titles")};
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
    ChildProcess server(server_program, {"--list-modes"});
    const nlohmann::json list = nlohmann::json::parse(output_of(server));
    std::vector<ListedMode> modes;
    for (const nlohmann::json& entry : list.at("modes")) {
      ListedMode& mode = modes.emplace_back(
          ListedMode{titled_name_of(entry), entry.at("level"), entry.at("vehicle")});
      if (const nlohmann::json& max_ai = entry.at("max_ai"); !max_ai.is_null())
        mode.max_ai = std::clamp(max_ai.get<int>(), 0, kMaxHostedAi);
      for (const nlohmann::json& option : entry.at("options"))
        mode.options.push_back(
            {titled_name_of(option), option.at("default"), option.at("choices")});
    }
    return modes;
  } catch (const std::exception& error) {
    log::warning("the server's modes cannot be listed: {}", error.what());
    return {};
  }
}

ListedMode find_mode(std::span<const ListedMode> modes, const std::string& name) {
  const auto found =
      name.empty() ? modes.begin() : std::ranges::find(modes, name, &ListedMode::name);
  return found != modes.end() ? *found : ListedMode{{name}};
}

}  // namespace switchback::desktop
