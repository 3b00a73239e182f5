#include "common/content/vehicle_file.h"

#include <fmt/core.h>

#include "common/content/gltf/model_baker.h"
#include "common/content/text/text_file.h"
#include "common/content/tire_file.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/core/text.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

struct VehicleFile {
  VehicleParams params;
  std::optional<ModelParams> model;
  ModelReport report;

  void serialize(auto& ar) {
    params.serialize(ar);
    ar(field("model", model));
  }
};

// Reads a tire's table over what the tire has, and over its .tir file if it names one.
void read_tire(TomlFile& toml, const TomlValue& owner, const std::string& path, TireParams& tire,
               std::vector<std::string>* files) {
  const TomlValue table = owner.member(owner.node.find("tire").value());
  TableReader::read(toml, table, tire, any().overlay());
  if (!tire.magic_formula || tire.magic_formula->file.empty()) return;
  const std::string file = path_beside(path, tire.magic_formula->file);
  if (files != nullptr) files->push_back(file);
  tire.magic_formula = load_tire_file(file);
  TableReader::read(toml, table, tire, any().overlay());
  tire.magic_formula->file.clear();
}

// An axle's tire is the vehicle's, but for the keys that the axle gives.
template <class Kind>
void complete_tires(TomlFile& toml, const std::string& path, Kind& kind,
                    std::vector<std::string>* files) {
  if constexpr (requires { kind.base; }) {
    complete_tires(toml, path, kind.base, files);
  } else if constexpr (requires { kind.tire; }) {
    const TomlValue root = toml.root();
    read_tire(toml, root, path, kind.tire, files);
    const TomlValue axles = root.member(root.node.find("axle").value());
    for (std::size_t i = 0; i < kind.axles.size(); ++i) {
      if (auto& tire = kind.axles[i].tire)
        read_tire(toml, axles.item(i), path, tire.emplace(kind.tire), files);
    }
  }
}

VehicleFile read_vehicle(TomlFile& toml, const std::string& path, std::vector<std::string>* files) {
  if (toml.root().node.find("terrain")) {
    throw InputError(printable(path) + ": is a level, not a vehicle");
  }
  VehicleFile file;
  TableReader::read(toml, toml.root(), file);
  if (toml.values_are_valid()) {
    std::visit([&](auto& kind) { complete_tires(toml, path, kind, files); }, file.params.kind);
    toml.add(find_problems(file.params));
  }
  toml.throw_if_invalid();
  if (!file.model) return file;
  file.report = bake_model(*file.model, path, file.params, files);
  toml.add(file.report.problems);
  toml.add(find_problems(file.params));
  toml.throw_if_invalid();
  return file;
}

}  // namespace

std::vector<std::string> vehicle_keys() { return list_keys<VehicleFile>(); }

VehicleParams parse_vehicle(std::string_view text, const std::string& file,
                            std::vector<std::string>* files) {
  TomlFile toml(text, file, vehicle_keys());
  const VehicleFile read = read_vehicle(toml, file, files);
  for (const std::string& omission : toml.describe(read.report.omissions))
    log::warning("{}", omission);
  return read.params;
}

VehicleWithModel load_vehicle_with_model(const std::string& path) {
  const std::string text = read_file(path, kMaxTomlBytes);
  TomlFile toml(text, path, vehicle_keys());
  VehicleFile read = read_vehicle(toml, path, nullptr);
  if (read.model) read.model->file = absolute_path(path_beside(path, read.model->file));
  return {std::move(read.params), std::move(read.model)};
}

CheckedFile check_vehicle(std::string_view text, const std::string& file) {
  TomlFile toml(text, file, vehicle_keys());
  const auto [params, model, report] = read_vehicle(toml, file, nullptr);
  std::vector<Problem> warnings = find_implausible(params);
  warnings.insert(warnings.end(), report.omissions.begin(), report.omissions.end());
  warnings.insert(warnings.end(), report.size_mismatches.begin(), report.size_mismatches.end());
  return {fmt::format("vehicle {}, {} kg{}", in_quotes(params.name), params.body.mass_kg,
                      model ? ", " + report.summary : ""),
          toml.describe(warnings)};
}

}  // namespace switchback
