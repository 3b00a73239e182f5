#include <algorithm>
#include <filesystem>

#include "common/content/load.h"
#include "common/core/error.h"
#include "common/net/identity.h"
#include "common/net/query/status.h"
#include "server/ops/credentials.h"
#include "server/ops/options/server_settings.h"

namespace switchback {
namespace {

constexpr const char* kRaceLevel = "circuit";

void check_name(const std::string& name) {
  if (name.size() > kMaxStatusText) {
    throw InputError(
        fmt::format("a name has 1 to {} bytes, and this has {}", kMaxStatusText, name.size()));
  }
  if (printable(name) != name) throw InputError("a name is UTF-8 without control characters");
}

// A secret and its file are one setting, so the higher source has its way.
void choose_one(SettingTable& table, const std::string& name, std::optional<std::string>& secret,
                std::optional<std::string>& file) {
  Setting& direct = table[name];
  Setting& by_file = table[name + "-file"];
  if (!secret || !file) return;
  if (direct.source == by_file.source) {
    throw InputError(fmt::format("{} and {} are both set", direct.origin(), by_file.origin()));
  }
  const bool file_wins = by_file.source > direct.source;
  (file_wins ? secret : file).reset();
  (file_wins ? direct : by_file).source = Source::kDefault;
}

// Loading is left for later, except where it is sure to fail and can say why.
void find_content(const Setting& setting, const std::function<void(const std::string&)>& load) {
  const bool is_level = setting.type != Setting::Type::kList;
  const std::vector<std::string> shipped = is_level ? shipped_levels() : shipped_vehicles();
  for (const std::string& word : setting.show()) {
    std::error_code error;
    if (std::ranges::count(shipped, word) > 0 || std::filesystem::exists(word, error)) continue;
    setting.blame([&] { load(word); });
  }
}

void find_folder_of(const Setting& setting) {
  for (const std::string& path : setting.show()) {
    std::error_code error;
    if (std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(), error)) return;
    throw InputError(fmt::format("{}: {}: there is no such folder", setting.origin(), path));
  }
}

}  // namespace

void reconcile(OptionsDraft& draft) {
  ServerOptions& options = draft.options;
  AuthoritySettings& settings = options.authority;
  SettingTable& table = draft.table;
  table["name"].blame([&] { check_name(options.name); });
  if (settings.snapshot_rate > settings.tick_rate) {
    throw InputError(fmt::format("{}: {} is more than the tick rate, {}",
                                 table["snapshot-rate"].origin(), settings.snapshot_rate,
                                 settings.tick_rate));
  }
  const bool races = options.match.mode == ModeName::kRace;
  if (Setting& laps = table["laps"]; laps.given() && !races) {
    if (laps.source >= table["mode"].source) throw InputError(laps.origin() + " needs --mode race");
    // They were meant for a mode that has been overridden.
    options.match.race.laps.reset();
    laps.source = Source::kDefault;
  }
  if (races && !table["level"].given()) options.level = kRaceLevel;
  if (options.match.mode == ModeName::kDerby && !table["level"].given())
    options.level = "scrapyard";
  choose_one(table, "password", draft.password, options.password_file);
  choose_one(table, "admin-token", draft.admin_token, options.admin_token_file);
  options.match.seed = settings.seed;
  options.match.valet.cache_folder = options.state_dir ? options.state_dir : user_state_folder();
  options.state_dir_origin = table["state-dir"].origin();
  settings.limit_loopback = table["max-per-address"].given();
  settings.limit_private = settings.limit_loopback || !options.behind_proxy;
}

void look_up(OptionsDraft& draft) {
  ServerOptions& options = draft.options;
  SettingTable& table = draft.table;
  table["bind"].blame([&] { options.bind = resolve_address(draft.bind, draft.port); });
  find_content(table["level"], [](const std::string& word) { load_level(word); });
  find_content(table["vehicle"], [](const std::string& word) { load_vehicle(word); });
  for (const char* output : {"record", "report", "trace", "ready-file"})
    find_folder_of(table[output]);

  options.password = draft.password.value_or("");
  if (const auto& file = options.password_file) {
    table["password-file"].blame([&] { options.password = load_password(*file); });
  }
  std::string& token = options.authority.admin_token;
  if (draft.admin_token) {
    table["admin-token"].blame([&] { token = checked_admin_token(*draft.admin_token); });
  } else if (const auto& file = options.admin_token_file) {
    table["admin-token-file"].blame([&] { token = load_admin_token(*file); });
  }
}

}  // namespace switchback
