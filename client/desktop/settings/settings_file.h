// settings.toml, and how flags override it.
#pragma once

#include <optional>
#include <string>

#include "client/desktop/settings/options.h"
#include "client/desktop/settings/settings.h"

namespace switchback::desktop {

class SettingsFile {
 public:
  // Reads the file in `folder`, if there is one, and fills in the options that no flag gave. A file
  // that cannot be read leaves the defaults.
  SettingsFile(const std::optional<std::string>& folder, ClientOptions& options);

  // With the flags' values in place of the file's.
  Settings& settings() { return settings_; }
  // Writes only what has changed in `settings`, so neither a flag's value nor an older one replaces
  // what the file has now. A file that cannot be read is left alone.
  void save();
  // Why the file could not be read or written, or else empty.
  const std::string& error_text() const { return error_text_; }

 private:
  Settings read() const;
  void report(const std::exception& error);

  std::string path_;  // empty when there is no home folder
  Settings settings_;
  Settings saved_;  // `settings_` at the start, or at the last save
  std::string error_text_;
};

}  // namespace switchback::desktop
