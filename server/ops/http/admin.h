// The routes under /admin/, and who may use them. docs/admin.md describes each.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "server/ops/http/exchange.h"

namespace switchback {

class Run;

class Admin {
 public:
  // Each may wait for the tick, so they are kept to a small share of the connections.
  static constexpr int kMaxAtOnce = 8;

  explicit Admin(Run& run);

  // All are for any thread.
  HttpAnswer answer(const HttpRequest& request);
  std::uint64_t denials() const { return denials_; }

  // For the routes.
  Run& run() { return run_; }
  void set_token(const std::string& token);
  // Held through a change of level or mode, or a reload. Refuses the request during another.
  std::unique_lock<std::mutex> begin_change();

 private:
  void authorize(const HttpRequest& request);

  Run& run_;
  std::mutex token_mutex_;
  std::string token_;
  std::mutex change_mutex_;
  std::atomic<int> at_once_ = 0;
  std::atomic<std::uint64_t> denials_ = 0;
};

}  // namespace switchback
