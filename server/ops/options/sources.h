// The three sources of settings. What reads one throws InputError, naming the place of a bad value.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "server/ops/options/setting_table.h"

namespace switchback {

inline constexpr const char* kConfigVariable = "SWITCHBACK_CONFIG";

// config_file.cpp
void read_config_file(SettingTable& table, const std::string& path);
// A file that gives the same settings from any folder, but for the secrets.
std::string config_file_text(const SettingTable& table);

// variables.cpp
// `environment` has entries of NAME=VALUE. Returns warnings.
std::vector<std::string> read_variables(SettingTable& table,
                                        const std::vector<std::string>& environment);

// flags.cpp
// Holds what the flags say until the sources that they override have been read.
class Flags {
 public:
  // Adds them to the command line.
  Flags(SettingTable& table, CommandLine& line);

  // Before the command line is parsed, whose error would show the value.
  void refuse_secrets(int argc, const char* const* argv) const;
  void apply() const;

 private:
  struct Held {
    Setting* setting = nullptr;
    Setting::Words words;
    bool on = false;
    std::optional<CommandLine::Option> option;  // nothing for a secret
  };

  std::list<Held> held_;
};

}  // namespace switchback
