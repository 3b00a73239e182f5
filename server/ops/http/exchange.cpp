#include "server/ops/http/exchange.h"

#include <fmt/core.h>
#include <httplib.h>
#include <strings.h>

#include <memory>
#include <string_view>

#include "server/ops/http/acceptor.h"

namespace switchback {
namespace {

class CallerStream final : public httplib::Stream {
 public:
  explicit CallerStream(Caller& caller) : caller_(caller) {}

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* into, size_t size) override { return or_failure(caller_.read({into, size})); }
  ssize_t write(const char* bytes, size_t size) override {
    return or_failure(caller_.write({bytes, size}));
  }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    ip = to_string(caller_.address());
    ip.erase(ip.find(':'));
    port = caller_.address().port;
  }
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return INVALID_SOCKET; }

 private:
  static ssize_t or_failure(std::optional<std::size_t> count) {
    return count ? static_cast<ssize_t>(*count) : -1;
  }

  Caller& caller_;
};

// Takes `word`, in any case, and the blanks after it from the front of `text`.
bool take(std::string_view& text, std::string_view word) {
  const std::string front(text.substr(0, word.size()));
  if (strcasecmp(front.c_str(), std::string(word).c_str()) != 0) return false;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t", word.size())));
  return true;
}

// From the bytes as they came, since the library would take a % in a token for an escape.
std::string bearer_in(std::string_view request) {
  for (std::size_t end = request.find("\r\n"); end != 0 && end != std::string_view::npos;
       end = request.find("\r\n")) {
    std::string_view line = request.substr(0, end);
    request.remove_prefix(end + 2);
    if (take(line, "Authorization:") && take(line, "Bearer ")) {
      return std::string(line.substr(0, line.find_last_not_of(" \t") + 1));
    }
  }
  return "";
}

// Leaves the headers that say where the body ends. Given the others, the library would unpack
// bodies, parse forms, and compress or repeat parts of answers, none of it bounded.
void simplify(httplib::Request& request, const Caller& caller) {
  httplib::Headers kept{{"Bearer", bearer_in(caller.received())}};
  for (const char* name : {"Content-Length", "Transfer-Encoding", "Expect"}) {
    if (request.has_header(name)) kept.emplace(name, request.get_header_value(name));
  }
  if (!kept.contains("Content-Length")) kept.emplace("Content-Length", "0");
  request.headers = std::move(kept);
  request.ranges.clear();
}

// For what the library refuses by itself.
void explain(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return;
  const std::string problem =
      response.status == 413
          ? fmt::format("a body has at most {} bytes", kMaxHttpBody)
          : fmt::format("the request is malformed, has over {} bytes or took over {} s",
                        Caller::kMaxRequestSize, Caller::kPatience);
  response.set_content(fmt::format("{{\"error\": \"{}\"}}\n", problem), "application/json");
}

void respond(const HttpHandler& handler, const httplib::Request& request,
             httplib::Response& response) {
  if (request.body.size() > kMaxHttpBody) {  // it came in chunks
    response.status = 413;
    return;
  }
  const HttpAnswer answer =
      handler({.from = resolve_address(request.remote_addr,
                                       static_cast<std::uint16_t>(request.remote_port)),
               .method = request.method == "HEAD" ? "GET" : request.method,
               .path = request.path,
               .bearer = request.get_header_value("Bearer"),
               .body = request.body});
  response.status = answer.status;
  response.set_content(answer.body, answer.type);
  for (const auto& [name, value] : answer.headers) response.set_header(name, value);
}

class Protocol final : public httplib::Server {
 public:
  explicit Protocol(HttpHandler handler) {
    const Handler route = [handler = std::move(handler)](const auto& request, auto& response) {
      respond(handler, request, response);
    };
    const std::string any = "[\\s\\S]*";
    Get(any, route).Post(any, route).Put(any, route).Patch(any, route).Delete(any, route);
    Options(any, route);
    set_error_handler(Handler(explain));
    set_payload_max_length(kMaxHttpBody);
    set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
  }

  void serve(Caller& caller) {
    CallerStream stream(caller);
    bool closed = false;
    process_request(stream, true, closed, [&](auto& request) { simplify(request, caller); });
  }
};

}  // namespace

std::function<void(Caller&)> speak_http(HttpHandler handler) {
  return [protocol = std::make_shared<Protocol>(std::move(handler))](Caller& caller) {
    protocol->serve(caller);
  };
}

}  // namespace switchback
