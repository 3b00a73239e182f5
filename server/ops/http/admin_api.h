// The routes under /admin/, and who may use them. docs/reference/http.md describes each.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "server/ops/http/http_server.h"

namespace switchback {

class DedicatedServer;

class AdminApi {
 public:
  // Each request may wait for the tick, so they are kept to a small share of the connections.
  static constexpr int kMaxConcurrentRequests = 8;

  explicit AdminApi(DedicatedServer& server);

  // All are for any thread.
  HttpResponse handle(const HttpRequest& request);
  std::uint64_t denials() const { return denials_; }

  // For the routes.
  DedicatedServer& server() { return server_; }
  void set_token(const std::string& token);
  // Held through a change of level or mode, or a reload. Refuses the request during another.
  std::unique_lock<std::mutex> begin_change();

 private:
  void authorize(const HttpRequest& request);

  DedicatedServer& server_;
  std::mutex token_mutex_;
  std::string token_;
  std::mutex change_mutex_;
  std::atomic<int> active_requests_ = 0;
  std::atomic<std::uint64_t> denials_ = 0;
};

}  // namespace switchback
