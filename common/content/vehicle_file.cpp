#include "common/content/vehicle_file.h"

#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "common/content/gltf/model.h"
#include "common/content/gltf/neighbors.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/core/log.h"

namespace switchback {
namespace {

struct VehicleFile {
  VehicleParams params;
  std::optional<ModelParams> model;
  ModelReport report;

  template <class Archive>
  void serialize(Archive& ar) {
    params.serialize(ar);
    ar(field("model", model));
  }
};

VehicleFile read_vehicle(TomlFile& toml, const std::string& path, std::vector<std::string>* files) {
  if (toml.root().node.find("terrain")) {
    throw InputError(printable(path) + ": is a level, not a vehicle");
  }
  VehicleFile file;
  TableReader::read(toml, toml.root(), file);
  if (toml.values_are_sound()) toml.add(find_problems(file.params));
  toml.throw_if_bad();
  if (!file.model) return file;
  file.report = bake_model(*file.model, path, file.params, files);
  toml.add(file.report.problems);
  toml.add(find_problems(file.params));
  toml.throw_if_bad();
  return file;
}

}  // namespace

std::vector<std::string> vehicle_keys() { return list_keys<VehicleFile>(); }

VehicleParams parse_vehicle(std::string_view text, const std::string& file) {
  std::vector<std::string> files;
  return parse_vehicle(text, file, files);
}

VehicleParams parse_vehicle(std::string_view text, const std::string& file,
                            std::vector<std::string>& files) {
  TomlFile toml(text, file, vehicle_keys());
  const VehicleFile read = read_vehicle(toml, file, &files);
  for (const std::string& loss : toml.describe(read.report.losses)) log::warning("{}", loss);
  return read.params;
}

VehicleWithModel load_vehicle_with_model(const std::string& path) {
  const std::string text = read_file(path, kMaxTomlBytes);
  TomlFile toml(text, path, vehicle_keys());
  VehicleFile read = read_vehicle(toml, path, nullptr);
  if (read.model)
    read.model->file = std::filesystem::absolute(gltf::path_beside(path, read.model->file));
  return {std::move(read.params), std::move(read.model)};
}

CheckedFile check_vehicle(std::string_view text, const std::string& file) {
  TomlFile toml(text, file, vehicle_keys());
  const auto [params, model, report] = read_vehicle(toml, file, nullptr);
  std::vector<Problem> doubts = find_implausible(params);
  doubts.insert(doubts.end(), report.losses.begin(), report.losses.end());
  doubts.insert(doubts.end(), report.misfits.begin(), report.misfits.end());
  return {fmt::format("vehicle {}, {} kg{}", in_quotes(params.name), params.body.mass_kg,
                      model ? ", " + report.summary : ""),
          toml.describe(doubts)};
}

}  // namespace switchback
