// The server's command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/net/address.h"
#include "server/authority/settings.h"
#include "server/modes/match_settings.h"

namespace switchback {

struct ServerOptions {
  Address bind;
  std::optional<Address> http;             // of health, metrics and the admin routes
  bool check_health = false;               // ask the server at `http`, in place of serving
  std::string name = "Switchback server";  // in status queries
  std::string level;
  std::vector<std::string> vehicles;  // none for all that are shipped
  AuthoritySettings authority;
  MatchSettings match;
  std::optional<double> seconds;  // of simulated time
  bool fast = false;
  std::optional<std::string> state_dir;
  std::optional<std::string> password_file;
  std::optional<std::string> record;
  std::optional<std::string> report;
  std::optional<std::string> trace;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<ServerOptions> parse_server_options(int argc, const char* const* argv);

}  // namespace switchback
