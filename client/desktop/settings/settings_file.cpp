#include "client/desktop/settings/settings_file.h"

#include <stdexcept>

#include "common/content/text/text_file.h"
#include "common/core/text.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

template <class T>
void copy_winner(bool flag_wins, T& option, T& setting) {
  flag_wins ? setting = option : option = setting;
}

void apply_overrides(ClientOptions& options, Settings& settings) {
  const Overrides& flags = options.overrides;
  copy_winner(flags.name, options.replica.name, settings.name);
  if (flags.name) settings.name = plain_text(settings.name, kMaxNameSize);
  copy_winner(flags.language, options.language, settings.language);
  copy_winner(flags.quality, options.quality, settings.quality);
  copy_winner(flags.volume, options.volume, settings.volume);
  options.aids_off = settings.aids_off;
  if (flags.telemetry) settings.preferences.telemetry = options.preferences.telemetry;
  options.preferences = settings.preferences;
  // Only the menu uses the saved vehicle: a server that --connect names may not offer it.
  if (flags.vehicle) {
    settings.vehicle = options.replica.vehicle;
    settings.spectate = options.replica.spectate;
  }
}

// `base` with what differs between `before` and `after`.
Settings with_changes(Settings base, const Settings& before, const Settings& after) {
  const std::string stored_telemetry = base.preferences.telemetry;
  const auto take = [&](auto... members) {
    ((base.*members = before.*members == after.*members ? base.*members : after.*members), ...);
  };
  take(&Settings::name, &Settings::vehicle, &Settings::spectate, &Settings::paint,
       &Settings::replays_mb, &Settings::language, &Settings::quality, &Settings::volume,
       &Settings::aids_off, &Settings::preferences, &Settings::host, &Settings::recent);
  // A flag may have given the address, which is not saved along with another preference.
  if (before.preferences.telemetry == after.preferences.telemetry)
    base.preferences.telemetry = stored_telemetry;
  return base;
}

}  // namespace

SettingsFile::SettingsFile(const std::optional<std::string>& folder, ClientOptions& options)
    : path_(folder ? *folder + "/settings.toml" : "") {
  try {
    settings_ = read();
  } catch (const std::runtime_error& error) {
    report(error);
  }
  apply_overrides(options, settings_);
  saved_ = settings_;
}

void SettingsFile::save() {
  if (settings_ == saved_) return;
  try {
    if (path_.empty()) throw std::runtime_error("there is no home folder");
    const FolderLock lock(path_);
    const Settings stored = read();
    const std::string text = to_toml(with_changes(stored, saved_, settings_));
    parse_settings(text, path_);  // what is written must read back
    // A file that was edited by hand may have comments, so it stays under a numbered name.
    const bool edited = read_file_if_exists(path_, kMebibyte) != to_toml(stored);
    write_private_file(path_, text, edited ? EarlierFile::kKeep : EarlierFile::kReplace);
    saved_ = settings_;
    error_text_.clear();
  } catch (const std::runtime_error& error) {
    report(error);
  }
}

Settings SettingsFile::read() const {
  const std::string bytes = path_.empty() ? "" : read_file_if_exists(path_, kMebibyte).value_or("");
  return bytes.empty() ? Settings{} : parse_settings(bytes, path_);
}

void SettingsFile::report(const std::exception& error) {
  if (error_text_ == error.what()) return;
  error_text_ = error.what();
  for (const TextLine& line : content_lines(error_text_)) {
    log::warning("settings will not be kept: {}", line.text);
  }
}

}  // namespace switchback::desktop
