// switchback-import: makes a level of a user's terrain, track or mesh, or a vehicle of a model.
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <tuple>
#include "common/program/command_line.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/job/subcommand.h"

namespace switchback::importer {
namespace {

int run(int argc, char** argv) {
  CommandLine line("switchback-import",
                   "Makes a level or a vehicle of your own terrain, track or model.");
  ImportOptions options;
  std::vector<std::tuple<CommandLine, Import, ImportProduct>> kinds;
  const auto offer = [&](const char* name, const char* description, AddOptions add_options,
                         ImportProduct product = ImportProduct::kLevel) {
    const bool is_level = product == ImportProduct::kLevel;
    CommandLine command = line.subcommand(name, description);
    command.text("file", options.source, "The file to import").value_name("FILE").required();
    command
        .text("--out", options.out,
              is_level ? "The folder that gets level.toml and its files"
                       : "The folder that gets the vehicle's file, its model and a preview")
        .value_name("DIR")
        .required();
    command.text(
        "--name", options.name,
        fmt::format("The {}'s name, in place of the file's", is_level ? "level" : "vehicle"));
    Import convert = add_options(command);
    kinds.emplace_back(command, std::move(convert), product);
  };
  offer("terrain", "Makes terrain from a picture, or a RAW, SRTM, GeoTIFF or ESRI grid of heights",
        add_terrain_options);
  offer("track", "Makes a track from a center line in a CSV, GeoJSON, GPX or KML file",
        add_track_options);
  offer("mesh", "Makes a level from a glTF or GLB model", add_mesh_options);
  offer("vehicle", "Makes a car or a truck from a glTF or GLB model", add_vehicle_options,
        ImportProduct::kVehicle);

  if (!line.parse(argc, argv)) return 0;
  for (const auto& [command, convert, product] : kinds) {
    if (!command.chosen()) continue;
    options.product = product;
    ImportJob job(options);
    convert(job);
    product == ImportProduct::kLevel ? void(job.finish_level()) : void(job.finish_vehicle());
  }
  return 0;
}

}  // namespace
}  // namespace switchback::importer

int main(int argc, char** argv) {
  return switchback::run_program("switchback-import",
                                 [&] { return switchback::importer::run(argc, argv); });
}
