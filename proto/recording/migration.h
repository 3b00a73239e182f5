// All that is kept for reading the recordings and blobs of earlier releases.
#pragma once

#include "proto/archive/schema.h"

namespace switchback {

// Each makes the schema that a file of some version holds read as today's. Version 1 numbered
// alternatives, and later ones name them.
void migrate_blob_schema(Schema& schema, int version);
void migrate_tick_schema(Schema& schema, int version);

}  // namespace switchback
