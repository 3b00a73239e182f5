// Levels that servers have sent, kept on the disk from one run to the next.
#pragma once

#include <optional>
#include <string>

#include "common/core/bytes.h"
#include "proto/content/blob.h"

namespace switchback {

// A file is named for the hash that we compute, never for anything that a server says. It is only a
// cache, so neither function fails: a missing or damaged file is downloaded again.
std::optional<Bytes> load_level_blob(const std::string& folder, const ContentHash& hash);
// Keeps the newest few.
void store_level_blob(const std::string& folder, ByteView blob);

}  // namespace switchback
