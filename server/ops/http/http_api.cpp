#include "server/ops/http/http_api.h"

#include "common/platform/clock.h"
#include "server/ops/dedicated_server.h"

namespace switchback {

HttpResponse route_request(AdminApi& admin, const HttpRequest& request) {
  if (request.path == "/admin" || request.path.starts_with("/admin/")) {
    return admin.handle(request);
  }
  if (request.path != "/healthz" && request.path != "/metrics") {
    return {404, "there are /healthz, /metrics and /admin/\n"};
  }
  if (request.method != "GET") {
    return {.status = 405, .body = "use GET\n", .headers = {{"Allow", "GET, HEAD"}}};
  }
  if (request.path == "/healthz") {
    const std::optional<std::string> problem =
        admin.server().monitor().health_problem(steady_seconds());
    return {problem ? 503 : 200, problem.value_or("ok") + "\n"};
  }
  return {200, write_metrics(admin.server(), admin.denials()),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace switchback
