// switchback-import: makes a level of a user's terrain, track or mesh.
#include <utility>
#include <vector>

#include "common/program/command_line.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/job/subcommand.h"

namespace switchback::importer {
namespace {

int run(int argc, char** argv) {
  CommandLine line("switchback-import", "Makes a level of your own terrain, track or mesh.");
  ImportOptions options;
  std::vector<std::pair<CommandLine, Import>> kinds;
  const auto offer = [&](const char* name, const char* description, AddOptions add_options) {
    CommandLine command = line.subcommand(name, description);
    command.text("file", options.source, "The file to import").value_name("FILE").required();
    command.text("--out", options.out, "The folder that gets level.toml and its files")
        .value_name("DIR")
        .required();
    command.text("--name", options.name, "The level's name, in place of the file's");
    Import convert = add_options(command);
    kinds.emplace_back(command, std::move(convert));
  };
  offer("terrain", "Makes terrain from a picture, or a RAW, SRTM, GeoTIFF or ESRI grid of heights",
        add_terrain_options);
  offer("track", "Makes a track from a center line in a CSV file", add_track_options);
  offer("mesh", "Makes a level from a glTF or GLB model", add_mesh_options);

  if (!line.parse(argc, argv)) return 0;
  ImportJob job(options);
  for (const auto& [command, convert] : kinds) {
    if (command.chosen()) convert(job);
  }
  job.finish();
  return 0;
}

}  // namespace
}  // namespace switchback::importer

int main(int argc, char** argv) {
  return switchback::run_program("switchback-import",
                                 [&] { return switchback::importer::run(argc, argv); });
}
