// `/metrics`. docs/reference/http.md lists them.
#pragma once

#include <cstdint>
#include <string>

namespace switchback {

class DedicatedServer;

// In Prometheus' text format, with those of this process.
std::string write_metrics(DedicatedServer& server, std::uint64_t admin_denials);

}  // namespace switchback
