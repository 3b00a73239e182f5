#include "common/content/vehicle_file.h"

#include <fmt/core.h>

#include "common/content/text/text_file.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"

namespace switchback {
namespace {

VehicleParams read_vehicle(TomlFile& file) {
  VehicleParams params;
  TableReader::read(file, file.root(), params);
  if (file.values_are_sound()) file.add(find_problems(params));
  file.throw_if_bad();
  return params;
}

}  // namespace

std::vector<std::string> vehicle_keys() { return list_keys<VehicleParams>(); }

VehicleParams parse_vehicle(std::string_view text, const std::string& file) {
  TomlFile toml(text, file, vehicle_keys());
  return read_vehicle(toml);
}

CheckedFile check_vehicle(std::string_view text, const std::string& file) {
  TomlFile toml(text, file, vehicle_keys());
  const VehicleParams params = read_vehicle(toml);
  return {fmt::format("vehicle {}, {} kg", in_quotes(params.name), params.body.mass_kg),
          toml.describe(find_implausible(params))};
}

}  // namespace switchback
