#include "server/ops/http/site.h"

#include "common/core/log.h"
#include "common/core/log_output.h"
#include "common/net/udp_transport.h"
#include "server/ops/http/metrics.h"
#include "server/ops/run.h"

namespace switchback {

Site::Site(const Address& address, Run& run)
    : run_(run),
      admin_(run),
      acceptor_(address, speak_http([this](const auto& request) { return answer(request); })) {
  log::info("HTTP on {}", to_string(acceptor_.address()));
}

HttpAnswer Site::answer(const HttpRequest& request) {
  if (request.path == "/admin" || request.path.starts_with("/admin/")) {
    return admin_.answer(request);
  }
  if (request.path != "/healthz" && request.path != "/metrics") {
    return {404, "there are /healthz, /metrics and /admin/\n"};
  }
  if (request.method != "GET") {
    return {.status = 405, .body = "use GET\n", .headers = {{"Allow", "GET, HEAD"}}};
  }
  if (request.path == "/healthz") {
    const std::optional<std::string> ailment = run_.monitor().ailment(steady_seconds());
    return {ailment ? 503 : 200, ailment.value_or("ok") + "\n"};
  }
  const Mishaps mishaps{log::dropped_lines(), run_.store().failed_writes(), admin_.denials()};
  return {200, write_metrics(run_.monitor().readings(), run_.options().authority, mishaps),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace switchback
