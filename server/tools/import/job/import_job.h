// One import, from its progress to its finished folder. Nothing touches the disk before `finish`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <cstdint>
#include "common/level/level.h"
#include "common/vehicle/vehicle_params.h"
#include "server/tools/import/job/output_folder.h"
#include "server/tools/import/job/progress.h"
#include "server/tools/import/job/toml_writer.h"

namespace switchback::importer {

enum class ImportProduct : std::uint8_t { kLevel, kVehicle };

// What every subcommand takes.
struct ImportOptions {
  std::string source;
  std::string out;
  std::optional<std::string> name;  // by default the source's stem
  ImportProduct product = ImportProduct::kLevel;
};

class ImportJob {
 public:
  // Throws InputError when the source is missing or the folder cannot be written.
  explicit ImportJob(const ImportOptions& options);

  const std::string& source() const { return source_; }
  Progress& progress() { return progress_; }
  // It starts with `format` and `name`.
  TomlWriter& toml() { return toml_; }

  // Logs an assumption that the import made. `what` should name the option that overrides it.
  void assume(std::string what);
  const std::vector<std::string>& assumptions() const { return assumptions_; }
  // Throws InputError, as "source: reason".
  [[noreturn]] void refuse(std::string_view reason) const;

  // Returns the name to write in the TOML file, which is `name` unless a user's own file has that.
  std::string add_file(const std::string& name, std::string bytes) {
    return folder_.add(name, std::move(bytes));
  }

  // Each loads the file back, draws its preview, and puts all of the files in place, or none.
  Level finish_level();
  VehicleParams finish_vehicle();

 private:
  std::string source_;
  OutputFolder folder_;
  Progress progress_;
  TomlWriter toml_;
  std::vector<std::string> assumptions_;
};

}  // namespace switchback::importer
