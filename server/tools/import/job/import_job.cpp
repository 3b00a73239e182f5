#include "server/tools/import/job/import_job.h"

#include <fmt/core.h>

#include <cstddef>
#include <filesystem>

#include "common/content/load.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/import/job/level_preview.h"
#include "server/tools/import/job/vehicle_preview.h"

namespace switchback::importer {
namespace {

// As much as a name may hold, in whole characters.
std::string truncated_name(std::string_view text) {
  constexpr std::size_t kMaxNameBytes = 64;
  std::string name = printable(text);
  if (name.size() <= kMaxNameBytes) return name;
  std::size_t size = kMaxNameBytes;
  while ((static_cast<unsigned char>(name[size]) & 0xc0) == 0x80) --size;
  return name.substr(0, size);
}

}  // namespace

ImportJob::ImportJob(const ImportOptions& options)
    : source_(options.source),
      folder_(options.out,
              options.product == ImportProduct::kLevel ? kLevelFile
                                                       : short_name(options.source) + ".toml",
              options.source) {
  std::error_code error;
  if (!std::filesystem::exists(std::filesystem::status(source_, error))) {
    refuse("cannot be read: " + error.message());
  }
  // A source is read more than once, which a pipe cannot be, and a device may never end.
  if (std::filesystem::is_other(source_, error)) refuse("is not a regular file");
  toml_.comment(fmt::format(
      "Made by switchback-import. Every key may be edited: see docs/reference/{}-file.md.",
      options.product == ImportProduct::kLevel ? "level" : "vehicle"));
  toml_.number("format", 1);
  toml_.text("name", truncated_name(options.name.value_or(short_name(source_))));
}

void ImportJob::assume(std::string what) {
  progress_.log_line("assumed: " + what);
  assumptions_.push_back(std::move(what));
}

void ImportJob::refuse(std::string_view reason) const {
  throw InputError(fmt::format("{}: {}", source_, reason));
}

Level ImportJob::finish_level() {
  progress_.start("loading the level back");
  Level level;
  std::string preview;
  folder_.commit(toml_.str(), [&](const std::string& draft) {
    level = load_level(draft);
    progress_.start("drawing the preview");
    preview = folder_.add("preview.png", draw_preview(level));
  });
  progress_.log_line(fmt::format("wrote {}, {:.0f} by {:.0f} m, and {}",
                                 folder_.path_of(kLevelFile), level.terrain.size().x,
                                 level.terrain.size().y, folder_.path_of(preview)));
  return level;
}

VehicleParams ImportJob::finish_vehicle() {
  progress_.start("loading the vehicle back");
  VehicleParams vehicle;
  std::string preview;
  folder_.commit(toml_.str(), [&](const std::string& draft) {
    vehicle = load_vehicle(draft);
    progress_.start("drawing the preview");
    preview = folder_.add(short_name(source_) + "-preview.png", draw_preview(*vehicle.look));
  });
  progress_.log_line(fmt::format("wrote {} and {}", folder_.path_of(folder_.main_file()),
                                 folder_.path_of(preview)));
  return vehicle;
}

}  // namespace switchback::importer
