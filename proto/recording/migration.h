// All that is kept for reading the recordings and blobs of earlier releases.
#pragma once

#include "proto/archive/schema.h"

namespace switchback {

// Makes the schema of a stored format's version read as today's. Version 1 numbered alternatives,
// and later ones name them.
void migrate_schema(Schema& schema, int version);

}  // namespace switchback
