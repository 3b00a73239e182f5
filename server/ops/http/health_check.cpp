#include "server/ops/http/health_check.h"

#include <fmt/core.h>
#include <httplib.h>

#include <stdexcept>

#include "common/core/text.h"

namespace switchback {

constexpr time_t kHealthCheckTimeout = 2;  // s
constexpr std::size_t kMaxResponseSize = 200;

// No failure is an InputError, since Docker reserves the exit status 2.
int check_health(const std::optional<Address>& http) {
  if (!http || http->port == 0) {
    throw std::runtime_error("--check-health needs the server's --http, with its port");
  }
  const std::string server = to_string({http->host != 0 ? http->host : kLoopback, http->port});
  httplib::Client client("http://" + server);
  client.set_connection_timeout(kHealthCheckTimeout);
  client.set_read_timeout(kHealthCheckTimeout);
  std::string text;
  const httplib::Result answer = client.Get("/healthz", [&](const char* bytes, std::size_t size) {
    text.append(bytes, size);
    return text.size() <= kMaxResponseSize;
  });
  if (!answer) throw std::runtime_error(fmt::format("no server answers at {}", server));
  fmt::print("{}\n", printable(text.substr(0, text.find('\n'))));
  return answer->status == 200 ? 0 : 1;
}

}  // namespace switchback
