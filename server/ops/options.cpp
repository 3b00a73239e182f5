#include "server/ops/options.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "common/content/load.h"
#include "common/core/error.h"
#include "common/net/encryption/identity.h"
#include "common/net/query/status.h"
#include "common/platform/file_system.h"
#include "common/platform/process.h"
#include "common/platform/stop_signal.h"
#include "common/program/version.h"
#include "server/ops/credentials.h"
#include "server/ops/mode_list.h"
#include "server/ops/options/config_file.h"
#include "server/ops/options/server_settings.h"

namespace switchback {
namespace {

constexpr const char* kFooter =
    "A setting such as --max-players is also the variable SWITCHBACK_MAX_PLAYERS, and the key\n"
    "max_players of the --config file. A flag overrides a variable, and a variable the file.\n"
    "SWITCHBACK_PASSWORD and SWITCHBACK_ADMIN_TOKEN give those secrets without a file.";

void read_file_if_named(SettingTable& table, const std::optional<std::string>& flag) {
  const char* const variable = std::getenv(kConfigVariable);
  if (!flag && (variable == nullptr || *variable == 0)) return;
  const std::string path = flag ? *flag : variable;
  if (std::error_code error; !std::filesystem::exists(path, error)) {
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

void check_name(const std::string& name) {
  if (name.size() > kMaxStatusText) {
    throw InputError(
        fmt::format("a name has 1 to {} bytes, and this has {}", kMaxStatusText, name.size()));
  }
  if (printable(name) != name) throw InputError("a name is UTF-8 without control characters");
}

// A secret and its file are one setting, so the higher source wins.
void choose_secret_source(SettingTable& table, const std::string& name,
                          std::optional<std::string>& secret, std::optional<std::string>& file) {
  Setting& direct = table[name];
  Setting& by_file = table[name + "-file"];
  if (!secret || !file) return;
  if (direct.source == by_file.source) {
    throw InputError(fmt::format("{} and {} are both set", direct.origin(), by_file.origin()));
  }
  const bool file_wins = by_file.source > direct.source;
  (file_wins ? secret : file).reset();
  (file_wins ? direct : by_file).source = SettingSource::kDefault;
}

// Loading is left for later, except where it is sure to fail and can say why.
void require_content(const Setting& setting, const std::function<void(const std::string&)>& load) {
  const bool is_level = setting.type != Setting::Type::kList;
  const std::vector<std::string> shipped = is_level ? shipped_levels() : shipped_vehicles();
  for (const std::string& word : setting.show()) {
    std::error_code error;
    if (std::ranges::count(shipped, word) > 0 || std::filesystem::exists(word, error)) continue;
    setting.with_origin([&] { load(word); });
  }
}

void require_parent_folder(const Setting& setting) {
  for (const std::string& path : setting.show()) {
    std::error_code error;
    if (std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(), error)) return;
    throw InputError(fmt::format("{}: {}: there is no such folder", setting.origin(), path));
  }
}

void take_mode_options(UnresolvedOptions& draft) {
  MatchSettings& match = draft.options.match;
  for (auto& [mode, option, choice, number] : draft.mode_options) {
    Setting& setting = draft.table[option.name];
    if (!setting.is_set()) continue;
    if (!option.needs_mode || mode.name == match.mode) {
      match.options.emplace(option.name, number ? Value(*number) : Value(choice));
    } else if (setting.source >= draft.table["mode"].source) {
      throw InputError(fmt::format("{} needs --mode {}", setting.origin(), mode.name));
    } else {  // it was meant for a mode that has been overridden
      number.reset();
      choice = option.default_choice;
      setting.source = SettingSource::kDefault;
    }
  }
}

void write_to_stdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw std::runtime_error("standard output cannot be written");
  }
}

// Checks the settings together, and fills in what follows from them.
void reconcile(UnresolvedOptions& draft) {
  ServerOptions& options = draft.options;
  AuthoritySettings& settings = options.authority;
  SettingTable& table = draft.table;
  table["name"].with_origin([&] { check_name(options.name); });
  if (settings.snapshot_rate > settings.tick_rate) {
    throw InputError(fmt::format("{}: {} is more than the tick rate, {}",
                                 table["snapshot-rate"].origin(), settings.snapshot_rate,
                                 settings.tick_rate));
  }
  take_mode_options(draft);
  const std::string_view mode_level = find_mode(options.match.mode).level;
  if (!mode_level.empty() && !table["level"].is_set()) options.level = mode_level;
  choose_secret_source(table, "password", draft.password, options.password_file);
  choose_secret_source(table, "admin-token", draft.admin_token, options.admin_token_file);
  options.match.seed = settings.seed;
  options.match.recall.cache_folder = options.state_dir ? options.state_dir : user_state_folder();
  options.state_dir_origin = table["state-dir"].origin();
  settings.limit_loopback = table["max-per-address"].is_set();
  settings.limit_private = settings.limit_loopback || !options.behind_proxy;
}

// Loads the secrets, and sees that files and hosts exist.
void resolve(UnresolvedOptions& draft) {
  ServerOptions& options = draft.options;
  SettingTable& table = draft.table;
  table["bind"].with_origin([&] { options.bind = resolve_address(draft.bind, draft.port); });
  require_content(table["level"], [](const std::string& word) { load_level(word); });
  require_content(table["vehicle"], [](const std::string& word) { load_vehicle(word); });
  for (const char* output : {"record", "report", "trace", "ready-file"})
    require_parent_folder(table[output]);

  options.password = draft.password.value_or("");
  if (const auto& file = options.password_file) {
    table["password-file"].with_origin([&] { options.password = load_password(*file); });
  }
  std::string& token = options.authority.admin_token;
  if (draft.admin_token) {
    table["admin-token"].with_origin([&] { token = checked_admin_token(*draft.admin_token); });
  } else if (const auto& file = options.admin_token_file) {
    table["admin-token-file"].with_origin([&] { token = load_admin_token(*file); });
  }
}

}  // namespace

std::optional<ServerOptions> parse_server_options(int argc, const char* const* argv) {
  UnresolvedOptions draft;
  ServerOptions& options = draft.options;
  std::optional<std::string> config;
  bool print_config = false;
  bool list_modes = false;

  SettingTable& table = draft.table;
  CommandLine& line = table.line;
  line.text("--config", config, "A TOML file of settings").value_name("FILE");
  line.flag("--print-config", print_config, "Write the settings as such a file, and exit");
  line.flag("--list-modes", list_modes, "Write the game modes and their options as JSON, and exit");
  line.flag("--check-health", options.check_health, "Ask the server at --http, and exit");
  line.footer(kFooter);
  table.refuse_secret_flags(argc, argv);
  if (!line.parse(argc, argv)) return std::nullopt;
  if (list_modes) {
    write_to_stdout(mode_list_json());
    return std::nullopt;
  }

  table.read_beneath_flags([&] {
    read_file_if_named(table, config);
    options.warnings = table.read_variables(environment_entries());
  });
  reconcile(draft);
  if (options.check_health) return options;
  resolve(draft);
  if (options.password.empty()) refuse_empty_password();
  options.summary = summarize_settings(table);
  if (!print_config) return options;

  for (const std::string& warning : options.warnings) log::warning("{}", warning);
  write_to_stdout(config_file_text(table));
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
