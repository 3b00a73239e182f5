// The server's settings, from flags, variables and a file. See docs/reference/server.md.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/level/level.h"
#include "common/platform/address.h"
#include "common/platform/log.h"
#include "common/platform/log_output.h"
#include "common/platform/process.h"
#include "server/authority/settings.h"
#include "server/modes/match_settings.h"

namespace switchback {

// In place of a name or a file, this means `ServerOptions::own_level`.
inline constexpr const char* kOwnLevel = "(embedded)";

struct ServerOptions {
  Address bind;
  std::optional<Address> http;             // of health, metrics and the admin routes
  bool check_health = false;               // ask the server at `http`, in place of serving
  bool behind_proxy = false;               // a private address may stand for any number of players
  bool port_mapping = false;               // have the router forward the port
  std::string name = "Switchback server";  // in status queries
  std::string level;
  std::vector<std::string> vehicles;  // none for all that are shipped
  // What an embedding program has made in memory.
  std::shared_ptr<const Level> own_level;
  std::vector<OfferedVehicle> own_vehicles;
  std::shared_ptr<const ModeEntry> script_mode;  // `match.own_mode`, if --mode is a path
  int threads = 0;                               // as given; `authority` has what follows from it
  AuthoritySettings authority;
  MatchSettings match;
  std::optional<double> seconds;  // of simulated time
  bool fast = false;
  double agones_idle = 60;  // s; 0 for never
  std::optional<std::string> state_dir;
  std::string state_dir_origin = "--state-dir";  // for messages
  std::optional<std::string> key_file;
  std::string password;  // empty for none
  // Where the password and `authority.admin_token` were read, unless variables gave them.
  std::optional<std::string> password_file;
  std::optional<std::string> admin_token_file;
  std::optional<std::string> record;
  std::optional<std::string> report;
  std::optional<std::string> trace;
  std::optional<std::string> ready_file;
  std::optional<std::string> port_mapping_file;
  log::Format log_format = log::Format::kText;
  log::Level log_level = log::Level::kInfo;

  // For the log: each setting with its value and its source, the cores, and any misspelled
  // variable.
  std::vector<std::string> summary;
  std::vector<std::string> warnings;
};

// Nothing if it has answered --help, --version, --list-modes, --lua-stubs or --print-config. Throws
// InputError. The environment's entries are NAME=VALUE.
std::optional<ServerOptions> parse_server_options(
    int argc, const char* const* argv,
    const std::vector<std::string>& environment = environment_entries(), int default_threads = 0);

// From a file's first line. Throws InputError for a token of the wrong length.
std::string load_admin_token(const std::string& path);

// Sends the log to the background, and starts it with the settings.
void start_log(const ServerOptions& options);

}  // namespace switchback
