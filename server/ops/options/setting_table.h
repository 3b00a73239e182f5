// What CLI11 does not do for the server's flags: each is also a variable and a key of a file, and
// remembers which of the three gave it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/program/command_line.h"

namespace switchback {

inline constexpr const char* kConfigVariable = "SWITCHBACK_CONFIG";

// A later one overrides an earlier.
enum class SettingSource : std::uint8_t { kDefault, kFile, kVariable, kFlag };

struct Setting : CommandLine::Option {
  explicit Setting(const Option& option) : Option(option) {}

  std::string key() const;       // max_players
  std::string variable() const;  // SWITCHBACK_MAX_PLAYERS
  // For the start of a message: "--port", "SWITCHBACK_PORT" or "server.toml:3: port".
  std::string origin() const;
  bool is_set() const { return source != SettingSource::kDefault; }

  // Throws InputError, with only the reason.
  void set(const Words& words, SettingSource from, const std::string& where);
  // Runs `action`, and puts the origin before any InputError.
  void with_origin(const std::function<void()>& action) const;

  bool takes_path = false;
  std::vector<std::string> shipped_names;  // if there are any, a word is one of these or a path
  bool is_secret = false;                  // only a variable gives it, and it is never shown
  bool acts_when_set = false;  // giving its default value is not the same as leaving it out
  SettingSource source = SettingSource::kDefault;
  std::string location;  // the flag, the variable, or "FILE:LINE"
};

// Whatever reads a source throws InputError, naming the location of a bad value.
class SettingTable {
 public:
  // The flags, for `add`.
  CommandLine line{"switchback-server", "Runs a level and its vehicles for clients to drive."};
  std::deque<Setting> settings;

  Setting& add(const CommandLine::Option& option) { return settings.emplace_back(option); }
  void add_boolean(const std::string& flag, bool& value, const std::string& help);
  void add_path(const std::string& flag, std::optional<std::string>& value,
                const std::string& placeholder, const std::string& help);
  void add_secret(const std::string& flag, std::optional<std::string>& value);
  // By its flag, without the dashes.
  Setting& operator[](std::string_view name);

  // Before the command line is parsed, whose error would show the value.
  void refuse_secret_flags(int argc, const char* const* argv) const;
  // Entries are NAME=VALUE. Returns warnings.
  std::vector<std::string> read_variables(const std::vector<std::string>& environment);
  // Once the command line is parsed: runs `read`, and then lets the flags override what it has set.
  void read_beneath_flags(const std::function<void()>& read);

 private:
  CommandLine variables_only_{"", ""};  // declares the secrets, and is never parsed
};

}  // namespace switchback
