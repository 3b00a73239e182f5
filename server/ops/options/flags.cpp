#include <span>

#include "common/core/error.h"
#include "server/ops/options/sources.h"

namespace switchback {

Flags::Flags(SettingTable& table, CommandLine& line) {
  for (Setting& setting : table.settings) {
    Held& held = held_.emplace_back();
    held.setting = &setting;
    if (setting.is_secret) continue;
    if (setting.type == Setting::Type::kBoolean) {
      held.option = line.flag(fmt::format("--{0},!--no-{0}", setting.name), held.on, setting.help);
      continue;
    }
    const auto hold = [&held](const std::string& word) { held.words = {word}; };
    held.option = setting.type == Setting::Type::kList
                      ? line.text(setting.flag(), held.words, setting.help)
                      : line.custom(setting.flag(), hold, setting.help);
    held.option->value_name(setting.value_name);
    if (const auto words = setting.show(); !words.empty()) held.option->shown_default(words[0]);
  }
}

void Flags::refuse_secrets(int argc, const char* const* argv) const {
  for (const std::string_view argument : std::span(argv, static_cast<std::size_t>(argc))) {
    for (const Held& held : held_) {
      const Setting& setting = *held.setting;
      if (!setting.is_secret || argument.substr(0, argument.find('=')) != setting.flag()) continue;
      throw InputError(fmt::format("{0}: any user can read a flag, so give {0}-file or set {1}",
                                   setting.flag(), setting.variable()));
    }
  }
}

void Flags::apply() const {
  for (const Held& held : held_) {
    if (!held.option || !held.option->given()) continue;
    Setting& setting = *held.setting;
    const Setting::Words words = setting.type == Setting::Type::kBoolean
                                     ? Setting::Words{held.on ? "true" : "false"}
                                     : held.words;
    setting.blame([&] { setting.set(words, Source::kFlag, setting.flag()); });
  }
}

}  // namespace switchback
