#include "server/ops/mode_list.h"

#include <nlohmann/json.hpp>

#include "server/modes/registry.h"

namespace switchback {

std::string mode_list_json() {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const ModeEntry& mode : modes()) {
    const auto titles = [catalogs = catalogs_of(mode)](const std::string& key) {
      Json by_language = Json::object();
      for (const auto& [language, texts] : catalogs) {
        if (const auto* text = texts[key].get_if<std::string>()) by_language[language] = *text;
      }
      return by_language;
    };
    Json options = Json::array();
    for (const ModeOption& option : mode.options) {
      options.push_back({{"name", option.name},
                         {"titles", titles("option." + std::string(option.name))},
                         {"default", option.default_choice},
                         {"choices", option.choices}});
    }
    list.push_back({{"name", mode.name},
                    {"titles", titles("title")},
                    {"level", mode.level},
                    {"vehicle", mode.vehicle},
                    {"max_ai", mode.max_ai ? Json(*mode.max_ai) : Json()},
                    {"options", options}});
  }
  return Json{{"format", 1}, {"modes", list}}.dump(2) + "\n";
}

}  // namespace switchback
