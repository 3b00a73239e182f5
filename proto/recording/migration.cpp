#include "proto/recording/migration.h"

namespace switchback {
namespace {

// Version 1 has three variants, which differ in their number of alternatives.
std::vector<std::string> alternatives_in_version_1(std::size_t count) {
  const std::vector<std::vector<std::string>> variants{
      {"wheeled", "tank", "hovercraft", "helicopter", "boat", "trailer", "none"},
      {"wheeled", "tank", "hovercraft", "helicopter", "boat", "motorcycle", "turret", "trailer",
       "loose"},
      {"spawn", "despawn", "respawn", "refit", "set_slope_limit", "tow", "put_on_rail", "harm",
       "wreck", "repair", "shot"}};
  for (const std::vector<std::string>& names : variants) {
    if (names.size() == count) return names;
  }
  return {};
}

}  // namespace

void migrate_schema(Schema& schema, int version) {
  if (version != 1) return;
  if (schema.kind == Schema::Kind::kVariant)
    schema.names = alternatives_in_version_1(schema.parts.size());
  for (Schema& part : schema.parts) migrate_schema(part, version);
}

}  // namespace switchback
