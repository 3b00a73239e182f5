#include "server/ops/http/http_api.h"

#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "common/platform/log_output.h"
#include "server/ops/dedicated_server.h"
#include "server/ops/http/metrics.h"

namespace switchback {

HttpApi::HttpApi(const Address& address, DedicatedServer& server)
    : server_(server),
      admin_(server),
      http_(address, [this](const HttpRequest& request) { return handle(request); }) {
  log::info("HTTP on {}", to_string(http_.address()));
}

HttpResponse HttpApi::handle(const HttpRequest& request) {
  if (request.path == "/admin" || request.path.starts_with("/admin/")) {
    return admin_.handle(request);
  }
  if (request.path != "/healthz" && request.path != "/metrics") {
    return {404, "there are /healthz, /metrics and /admin/\n"};
  }
  if (request.method != "GET") {
    return {.status = 405, .body = "use GET\n", .headers = {{"Allow", "GET, HEAD"}}};
  }
  if (request.path == "/healthz") {
    const std::optional<std::string> problem = server_.monitor().health_problem(steady_seconds());
    return {problem ? 503 : 200, problem.value_or("ok") + "\n"};
  }
  const ErrorCounters errors{log::dropped_lines(), server_.store().failed_writes(),
                             admin_.denials()};
  return {200, write_metrics(server_.monitor().metrics(), server_.options().authority, errors),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace switchback
