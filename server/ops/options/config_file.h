// The server's settings as TOML.
#pragma once

#include <string>
#include <vector>

#include "server/ops/options/setting_table.h"

namespace switchback {

// Throws InputError, naming the line of each bad key.
void read_config_file(SettingTable& table, const std::string& path);
// A file that gives the same settings from any folder, but for the secrets.
std::string config_file_text(const SettingTable& table);
// For the log: each setting with its value and its source.
std::vector<std::string> summarize_settings(const SettingTable& table);

}  // namespace switchback
