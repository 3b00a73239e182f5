#include "server/ops/options.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/content/load.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/net/encryption/identity.h"
#include "common/net/query/status.h"
#include "common/platform/cpu_quota.h"
#include "common/platform/file_system.h"
#include "common/platform/output_file.h"
#include "common/platform/stop_signal.h"
#include "common/platform/task_scheduler.h"
#include "common/program/version.h"
#include "proto/messages/tuning.h"
#include "server/modes/script/script_functions.h"
#include "server/modes/script/script_mode.h"
#include "server/ops/options/config_file.h"
#include "server/ops/options/cpu_allowance.h"
#include "server/ops/options/server_settings.h"

namespace switchback {
namespace {

constexpr const char* kFooter =
    "A setting such as --max-players is also the variable SWITCHBACK_MAX_PLAYERS, and the key\n"
    "max_players of the --config file. A flag overrides a variable, and a variable the file.\n"
    "SWITCHBACK_PASSWORD and SWITCHBACK_ADMIN_TOKEN give those secrets without a file.";

// Null if it is not set.
const char* find_variable(const std::vector<std::string>& environment, const std::string& name) {
  for (const std::string& entry : environment) {
    if (entry.starts_with(name + "=")) return entry.c_str() + name.size() + 1;
  }
  return nullptr;
}

void read_file_if_named(SettingTable& table, const std::optional<std::string>& flag,
                        const char* variable) {
  if (!flag && (variable == nullptr || *variable == 0)) return;
  const std::string path = flag ? *flag : variable;
  if (std::error_code error; !std::filesystem::exists(path, error)) {
    throw InputError(
        fmt::format("{}: {}: there is no such file", flag ? "--config" : kConfigVariable, path));
  }
  read_config_file(table, path);
}

// A script whose secret is missing passes on an empty variable, and does not mean an open server.
void refuse_empty_password(const std::vector<std::string>& environment) {
  for (const char* name : {"SWITCHBACK_PASSWORD", "SWITCHBACK_PASSWORD_FILE"}) {
    if (find_variable(environment, name) == nullptr) continue;
    throw InputError(
        fmt::format("{} is set but empty. Give a password, or unset it to let anyone join", name));
  }
}

std::string checked_admin_token(std::string token) {
  if (token.size() < kMinAdminTokenSize || token.size() > kMaxAdminTokenSize) {
    throw InputError(fmt::format("an admin token has {} to {} bytes, and this has {}",
                                 kMinAdminTokenSize, kMaxAdminTokenSize, token.size()));
  }
  return token;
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
  for (const std::string& word : setting.show()) {
    std::error_code error;
    if (std::ranges::count(setting.shipped_names, word) == 0 &&
        !std::filesystem::exists(word, error))
      setting.with_origin([&] { load(word); });
  }
}

void require_parent_folder(const Setting& setting) {
  for (const std::string& path : setting.show()) {
    std::error_code error;
    const std::filesystem::path target = output_target(path);  // empty for a stream
    if (target.empty() || std::filesystem::is_directory(target.parent_path(), error)) return;
    throw InputError(fmt::format("{}: {}: there is no such folder", setting.origin(), path));
  }
}

void take_mode_options(UnresolvedOptions& given) {
  MatchSettings& match = given.options.match;
  for (auto& [mode, option, choice, number] : given.mode_options) {
    Setting& setting = given.table[option.name];
    if (!setting.is_set()) continue;
    if (!option.needs_mode || mode.name == match.mode) {
      match.options.emplace(option.name, number ? Value(*number) : Value(choice));
    } else if (setting.source >= given.table["mode"].source) {
      throw InputError(fmt::format("{} needs --mode {}", setting.origin(), mode.name));
    } else {  // it was meant for a mode that has been overridden
      number.reset();
      choice = option.default_choice;
      setting.source = SettingSource::kDefault;
    }
  }
}

// `match.mode` stays as it was given, until the settings have been shown.
const ModeEntry& choose_mode(UnresolvedOptions& given) {
  ServerOptions& options = given.options;
  for (const std::string& word : given.script_settings) {
    const std::size_t sign = word.find('=');
    if (sign == 0 || sign == std::string::npos) {
      throw InputError(fmt::format("{}: expected NAME=VALUE, not {}",
                                   given.table["mode-setting"].origin(), in_quotes(word)));
    }
    options.match.script_settings[word.substr(0, sign)] = word.substr(sign + 1);
  }
  const std::string& word = options.match.mode;
  if (std::ranges::count(mode_names(), word) > 0) {
    if (!given.script_settings.empty() && find_mode(word).results != kScriptResults)
      options.warnings.push_back(
          fmt::format("--mode-setting: {} is no script, and reads none", word));
    return find_mode(word);
  }
  given.table["mode"].with_origin([&] {
    if (std::error_code error;
        word.find_first_of("/.") == std::string::npos && !std::filesystem::exists(word, error)) {
      throw InputError(fmt::format("{} is neither a script nor a shipped mode; {}", in_quotes(word),
                                   suggest_choice(word, mode_names())));
    }
    options.script_mode = std::make_shared<const ModeEntry>(script_mode(word, options.match));
  });
  options.match.own_mode = options.script_mode.get();
  return *options.script_mode;
}

// For a menu or a script: each mode with its defaults, its options and their titles by language.
std::string mode_list_json(std::span<const ModeEntry> listed) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const ModeEntry& mode : listed) {
    const auto titles = [catalogs = catalogs_of(mode)](const std::string& key) {
      Json by_language = Json::object();
      for (const auto& [language, texts] : catalogs) {
        if (const auto* text = texts[key].get_if<std::string>()) by_language[language] = *text;
      }
      return by_language;
    };
    Json options = Json::array();
    for (const ModeOption& option : mode.options) {
      options.push_back({{"name", option.name},
                         {"titles", titles("option." + std::string(option.name))},
                         {"default", option.default_choice},
                         {"choices", option.choices},
                         {"min", option.min},
                         {"max", option.max}});
    }
    list.push_back({{"name", mode.name},
                    {"titles", titles("title")},
                    {"descriptions", titles("description")},
                    {"needs_course", mode.needs_course},
                    {"level", mode.level},
                    {"vehicle", mode.vehicle},
                    {"only_vehicles", mode.only_vehicles},
                    {"max_ai", mode.max_ai ? Json(*mode.max_ai) : Json()},
                    {"options", options}});
  }
  return Json{{"format", 1}, {"modes", list}}.dump(2) + "\n";
}

void write_to_stdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw std::runtime_error("standard output cannot be written");
  }
}

// Checks the settings together, and fills in what follows from them.
void reconcile(UnresolvedOptions& given) {
  ServerOptions& options = given.options;
  AuthoritySettings& settings = options.authority;
  SettingTable& table = given.table;
  table["name"].with_origin([&] { check_name(options.name); });
  if (settings.snapshot_rate > settings.tick_rate) {
    throw InputError(fmt::format("{}: {} is more than the tick rate, {}",
                                 table["snapshot-rate"].origin(), settings.snapshot_rate,
                                 settings.tick_rate));
  }
  take_mode_options(given);
  options.match.seed = settings.seed;
  options.match.is_paced = !options.fast;
  const std::string_view mode_level = choose_mode(given).level;
  if (!mode_level.empty() && !table["level"].is_set()) options.level = mode_level;
  choose_secret_source(table, "password", given.password, options.password_file);
  choose_secret_source(table, "admin-token", given.admin_token, options.admin_token_file);
  options.match.cache_folder = options.state_dir ? options.state_dir : user_state_folder();
  options.state_dir_origin = table["state-dir"].origin();
  settings.limit_loopback = table["max-per-address"].is_set();
  settings.limit_private = settings.limit_loopback || !options.behind_proxy;
}

// Loads the secrets, and sees that files and hosts exist.
void resolve(UnresolvedOptions& given) {
  ServerOptions& options = given.options;
  SettingTable& table = given.table;
  table["bind"].with_origin([&] { options.bind = resolve_address(given.bind, given.port); });
  // The router forwards to the address that asks it, which the system chooses.
  if (options.port_mapping && options.bind.host != 0)
    throw InputError(fmt::format("{} needs --bind 0.0.0.0", table["port-mapping"].origin()));
  require_content(table["level"], [](const std::string& word) { load_level(word); });
  require_content(table["vehicle"], [](const std::string& word) { load_vehicle(word); });
  for (const char* output : {"record", "report", "trace", "ready-file", "port-mapping-file"})
    require_parent_folder(table[output]);

  options.password = given.password.value_or("");
  if (const auto& file = options.password_file) {
    table["password-file"].with_origin([&] { options.password = load_password(*file); });
  }
  std::string& token = options.authority.admin_token;
  if (given.admin_token) {
    table["admin-token"].with_origin([&] { token = checked_admin_token(*given.admin_token); });
  } else if (const auto& file = options.admin_token_file) {
    table["admin-token-file"].with_origin([&] { token = load_admin_token(*file); });
  }
}

void choose_threads(ServerOptions& options) {
  options.authority.threads = options.threads;
  if (options.threads > 0) return;
  const CpuAllowance cpu{allowed_cores(), cpu_quota()};
  options.authority.threads = cpu.threads();
  options.authority.scales_threads = true;
  options.summary.push_back(cpu.describe());
}

}  // namespace

std::optional<ServerOptions> parse_server_options(int argc, const char* const* argv,
                                                  const std::vector<std::string>& environment,
                                                  int default_threads) {
  UnresolvedOptions given;
  ServerOptions& options = given.options;
  options.threads = default_threads;
  std::optional<std::string> config;
  bool print_config = false;
  bool list_modes = false;
  bool lua_stubs = false;

  SettingTable& table = given.table;
  CommandLine& line = table.line;
  line.text("--config", config, "A TOML file of settings").value_name("FILE");
  line.flag("--print-config", print_config, "Write the settings as such a file, and exit");
  line.flag("--list-modes", list_modes,
            "Write the game modes, or that of --mode, as JSON, and exit");
  line.flag("--lua-stubs", lua_stubs, "Write type stubs for the Lua language server, and exit");
  line.flag("--check-health", options.check_health, "Ask the server at --http, and exit");
  line.footer(kFooter);
  table.refuse_secret_flags(argc, argv);
  if (!line.parse(argc, argv)) return std::nullopt;
  if (list_modes || lua_stubs) {
    const auto listed = table["mode"].is_set() ? std::span(&choose_mode(given), 1) : modes();
    write_to_stdout(list_modes ? mode_list_json(listed) : script_stubs());
    return std::nullopt;
  }

  table.read_beneath_flags([&] {
    read_file_if_named(table, config, find_variable(environment, kConfigVariable));
    options.warnings = table.read_variables(environment);
  });
  reconcile(given);
  if (options.check_health) return options;
  resolve(given);
  if (options.password.empty()) refuse_empty_password(environment);
  options.summary = summarize_settings(table);
  choose_threads(options);
  if (!print_config) {
    if (options.script_mode) options.match.mode = options.script_mode->name;
    return options;
  }

  for (const std::string& warning : options.warnings) log::warning("{}", warning);
  write_to_stdout(config_file_text(table));
  return std::nullopt;
}

std::string load_admin_token(const std::string& path) {
  const std::string token = load_password(path);
  try {
    return checked_admin_token(token);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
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
