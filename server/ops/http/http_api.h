// What a server answers over HTTP: its health, its metrics and the admin routes.
#pragma once

#include <cstdint>
#include <string>

#include "server/ops/http/admin_api.h"

namespace switchback {

HttpResponse route_request(AdminApi& admin, const HttpRequest& request);
// `/metrics`, in Prometheus' text format. docs/reference/http.md lists them.
std::string write_metrics(DedicatedServer& server, std::uint64_t admin_denials);

}  // namespace switchback
