#include "server/ops/options.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "common/core/error.h"
#include "common/core/stop_signal.h"
#include "common/core/version.h"
#include "server/ops/options/server_settings.h"
#include "server/ops/options/sources.h"

namespace switchback {
namespace {

constexpr const char* kFooter =
    "A setting such as --max-players is also the variable SWITCHBACK_MAX_PLAYERS, and the key\n"
    "max_players of the --config file. A flag overrides a variable, and a variable the file.\n"
    "SWITCHBACK_PASSWORD and SWITCHBACK_ADMIN_TOKEN give those secrets without a file.";

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

void read_file_if_named(SettingTable& table, const std::optional<std::string>& flag) {
  const char* const variable = std::getenv(kConfigVariable);
  if (!flag && (variable == nullptr || *variable == 0)) return;
  const std::string path = flag ? *flag : variable;
  if (access(path.c_str(), F_OK) != 0) {
    throw InputError(
        fmt::format("{}: {}: there is no such file", flag ? "--config" : kConfigVariable, path));
  }
  read_config_file(table, path);
}

// A script whose secret is missing passes on an empty variable, and does not mean an open server.
void refuse_empty_password() {
  for (const char* name : {"SWITCHBACK_PASSWORD", "SWITCHBACK_PASSWORD_FILE"}) {
    if (std::getenv(name) == nullptr) continue;
    throw InputError(
        fmt::format("{} is set but empty. Give a password, or unset it to let anyone join", name));
  }
}

std::vector<std::string> summary_of(const SettingTable& table) {
  std::vector<std::string> lines;
  std::string defaults;
  for (const Setting& setting : table.settings) {
    const Setting::Words words = setting.show();
    if (words.empty()) continue;
    const std::string pair =
        setting.key() + " = " + (setting.is_secret ? "(hidden)" : setting.toml_value(words));
    if (setting.given()) {
      lines.push_back(fmt::format("setting {}, from {}", pair, setting.place));
    } else {
      defaults += (defaults.empty() ? "" : ", ") + pair;
    }
  }
  if (!defaults.empty()) lines.push_back("settings by default: " + defaults);
  return lines;
}

}  // namespace

std::optional<ServerOptions> parse_server_options(int argc, const char* const* argv) {
  OptionsDraft draft;
  ServerOptions& options = draft.options;
  std::optional<std::string> config;
  bool print_config = false;

  CommandLine line("switchback-server", "Runs a level and its vehicles for clients to drive.");
  line.text("--config", config, "A TOML file of settings").value_name("FILE");
  line.flag("--print-config", print_config, "Write the settings as such a file, and exit");
  line.flag("--check-health", options.check_health, "Ask the server at --http, and exit");
  Flags flags(draft.table, line);
  line.footer(kFooter);
  flags.refuse_secrets(argc, argv);
  if (!line.parse(argc, argv)) return std::nullopt;

  read_file_if_named(draft.table, config);
  options.warnings = read_variables(draft.table, environment());
  flags.apply();
  reconcile(draft);
  if (options.check_health) return options;
  look_up(draft);
  if (options.password.empty()) refuse_empty_password();
  options.summary = summary_of(draft.table);
  if (!print_config) return options;

  for (const std::string& warning : options.warnings) log::warning("{}", warning);
  if (std::fputs(config_file_text(draft.table).c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw std::runtime_error("standard output cannot be written");
  }
  return std::nullopt;
}

void start_log(const ServerOptions& options) {
  catch_stop_signals();  // before a closed pipe can raise SIGPIPE
  log::set_level(options.log_level);
  log::write_in_background(options.log_format);
  log::info("switchback-server {}", product_version());
  for (const std::string& line : options.summary) log::info("{}", line);
  for (const std::string& warning : options.warnings) log::warning("{}", warning);
}

}  // namespace switchback
