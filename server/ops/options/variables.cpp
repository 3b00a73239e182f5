#include <algorithm>
#include <array>

#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "server/ops/options/sources.h"

namespace switchback {
namespace {

constexpr std::string_view kPrefix = "SWITCHBACK_";

// After the prefix, the names that the scripts, the build and the simulation read.
constexpr std::array<std::string_view, 11> kOtherUses{"BASE",    "DESKTOP", "ENGINE",   "GDAL",
                                                      "INSTALL", "PRESET",  "PROGRAMS", "SOURCE",
                                                      "TESTS",   "VECTORS", "WERROR"};

// Kubernetes tells each pod of every Service, in variables that start with the Service's name:
// X_SERVICE_HOST, X_SERVICE_PORT, X_PORT=udp://10.0.0.1:7777, X_PORT_7777_UDP_ADDR and the like.
bool describes_a_service(std::string_view name, std::string_view value) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const bool link =
      value.starts_with("udp://") || value.starts_with("tcp://") || value.starts_with("sctp://");
  return has("_SERVICE_HOST") || has("_SERVICE_PORT") || (name.ends_with("_PORT") && link) ||
         (has("_PORT_") && (has("_UDP") || has("_TCP") || has("_SCTP")));
}

Setting::Words words_of(const Setting& setting, std::string_view value) {
  if (setting.is_secret) return {std::string(value)};
  if (setting.type != Setting::Type::kList) return {std::string(trimmed(value))};
  Setting::Words words;
  while (!value.empty()) {
    const std::string_view word = value.substr(0, value.find(','));
    if (!trimmed(word).empty()) words.emplace_back(trimmed(word));
    value.remove_prefix(std::min(word.size() + 1, value.size()));
  }
  return words;
}

// It never shows the value, which may be a secret.
std::string warning_of(const SettingTable& table, std::string_view name) {
  std::vector<std::string> known{kConfigVariable};
  for (const Setting& setting : table.settings) known.push_back(setting.variable());
  std::vector<std::string_view> endings;
  for (const std::string_view each : known) endings.push_back(each.substr(kPrefix.size()));
  const auto meant = closest_name(name.substr(kPrefix.size()), endings);
  return fmt::format("{} is not a setting{}", name,
                     meant ? fmt::format("; did you mean {}{}?", kPrefix, *meant) : "");
}

}  // namespace

std::vector<std::string> read_variables(SettingTable& table,
                                        const std::vector<std::string>& environment) {
  std::vector<std::string> warnings;
  for (const std::string_view entry : environment) {
    const std::size_t equals = entry.find('=');
    if (!entry.starts_with(kPrefix) || equals == std::string_view::npos) continue;
    const std::string name(entry.substr(0, equals));
    std::string_view value = entry.substr(equals + 1);
    // As a Secret that was made by `echo` has, or a file of variables from Windows.
    while (value.ends_with('\n') || value.ends_with('\r')) value.remove_suffix(1);
    if (value.empty() || name == kConfigVariable || describes_a_service(name, value)) continue;

    const auto setting = std::ranges::find(table.settings, name, &Setting::variable);
    if (setting != table.settings.end()) {
      setting->blame([&] { setting->set(words_of(*setting, value), Source::kVariable, name); });
    } else if (std::ranges::count(kOtherUses, name.substr(kPrefix.size())) == 0) {
      warnings.push_back(warning_of(table, name));
    }
  }
  return warnings;
}

}  // namespace switchback
