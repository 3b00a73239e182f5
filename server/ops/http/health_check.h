// `--check-health`, for a container that has no other HTTP client.
#pragma once

#include <optional>

#include "common/platform/address.h"

namespace switchback {

// Asks the server that was given this `--http`. Prints the answer, and returns the exit status.
int check_health(const std::optional<Address>& http);

}  // namespace switchback
