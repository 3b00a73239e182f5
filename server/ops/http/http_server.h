// cpp-httplib's server, with limits on connections, sizes and times, so that slow clients hold up
// no others. The library's header stays out of ours.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "common/platform/address.h"

namespace switchback {

inline constexpr std::size_t kMaxHttpConnections = 64;
inline constexpr std::size_t kMaxHttpRequestSize = 16 << 10;  // with its headers
inline constexpr std::size_t kMaxHttpBody = 8 << 10;
inline constexpr int kHttpTimeout = 5;  // s, for the whole request, and again for the response

struct HttpRequest {
  Address from;
  std::string method;  // GET for HEAD too
  std::string path;
  std::string bearer;  // the token of its Authorization header, if any
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
};

// Each connection has a thread and carries one request. At the limit, the oldest one that waits for
// its client is closed to make room.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Throws std::system_error when the address cannot be bound.
  HttpServer(const Address& address, const Handler& handler);
  // Closes the connections that wait for their clients, and lets the others finish.
  ~HttpServer();

  const Address& address() const { return address_; }  // as bound

 private:
  class Impl;

  std::unique_ptr<Impl> impl_;
  Address address_;
  std::thread thread_;
};

}  // namespace switchback
