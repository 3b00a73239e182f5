#include "proto/recording/migration.h"

namespace switchback {
namespace {

// Names the alternatives of each variant that a field of this name holds.
void name_alternatives(Schema& schema, std::string_view field,
                       const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < schema.parts.size(); ++i) {
    Schema& part = schema.parts[i];
    if (part.kind == Schema::Kind::kVariant && schema.kind == Schema::Kind::kRecord &&
        schema.names[i] == field) {
      part.names = names;
      part.names.resize(part.parts.size());
    }
    name_alternatives(part, field, names);
  }
}

}  // namespace

void migrate_blob_schema(Schema& schema, int version) {
  if (version != 1) return;
  name_alternatives(schema, "kind",
                    {"wheeled", "tank", "hovercraft", "helicopter", "boat", "motorcycle", "turret",
                     "trailer", "loose"});
}

void migrate_tick_schema(Schema& schema, int version) {
  if (version != 1) return;
  name_alternatives(schema, "kind",
                    {"wheeled", "tank", "hovercraft", "helicopter", "boat", "trailer", "none"});
  name_alternatives(schema, "change",
                    {"spawn", "despawn", "respawn", "refit", "set_slope_limit", "tow",
                     "put_on_rail", "harm", "wreck", "repair", "shot"});
}

}  // namespace switchback
