// A session whose mode is a script in a folder of its own.
#pragma once

#include <string>

#include "common/platform/log.h"
#include "server/modes/script/script_mode.h"
#include "tests/modes/match_session.h"
#include "tests/support/process/files.h"

namespace switchback {

struct ScriptFolder {
  ScriptFolder(const std::string& script, MatchSettings given,
               const std::map<std::string, std::string>& files)
      : settings(std::move(given)) {
    for (const auto& [name, text] : files) folder.write(name, text);
    entry = script_mode(folder.write("game.lua", script), settings);
    settings.mode = entry.name;
    settings.own_mode = &entry;
  }

  std::string log;
  log::Sink sink = [this](log::Level /*level*/, std::string_view line) {
    log.append(line) += '\n';
  };
  log::Redirect redirect{&sink};
  TemporaryDirectory folder;
  MatchSettings settings;
  ModeEntry entry;
};

inline Level zoned_level() {
  Level level = plane_level();
  level.zones = {{.center = {50, 0, 0}, .size = {20, 20, 20}, .name = "east"}};
  return level;
}

struct ScriptSession : ScriptFolder, MatchSession {
  explicit ScriptSession(const std::string& script, const MatchSettings& given = {},
                         const std::map<std::string, std::string>& files = {})
      : ScriptFolder(script, given, files), MatchSession(zoned_level(), settings) {
    tick();
  }

  const Value& value(std::string_view name) const { return authority.values().get(kOfWorld, name); }
  void save(const std::string& script, const std::string& name = "game.lua") {
    folder.write(name, script);
    run(1.2);
  }
};

}  // namespace switchback
