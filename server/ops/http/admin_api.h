// The routes under /admin/, and who may use them. docs/reference/http.md describes each.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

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

// Each route runs on the thread of its request.
namespace admin {

using Json = nlohmann::ordered_json;

struct HttpError : std::runtime_error {
  HttpError(int code, const std::string& problem) : std::runtime_error(problem), status(code) {}

  int status;
};

// The object in a request's body. Whatever is wrong with it throws an HttpError of 400.
class RequestBody {
 public:
  // An empty body has no fields.
  explicit RequestBody(const std::string& body);

  void allow_only(std::initializer_list<std::string_view> names) const;
  void require(const char* name) const;
  // A null counts as absent.
  bool has(const char* name) const;
  std::optional<std::string> text(const char* name, std::size_t max_size) const;
  std::optional<std::uint64_t> count(const char* name, std::uint64_t max) const;  // from 1
  // The index of one of the words.
  std::optional<std::size_t> choice(const char* name,
                                    std::span<const std::string_view> words) const;

 private:
  Json object_;
};

// admin_players.cpp
Json list_players(AdminApi& admin, const RequestBody& body);
Json kick(AdminApi& admin, const RequestBody& body);
Json message(AdminApi& admin, const RequestBody& body);
Json ban(AdminApi& admin, const RequestBody& body);
Json unban(AdminApi& admin, const RequestBody& body);
Json list_bans(AdminApi& admin, const RequestBody& body);
Json list_laps(AdminApi& admin, const RequestBody& body);

// admin_game.cpp
Json status(AdminApi& admin, const RequestBody& body);
Json change_level(AdminApi& admin, const RequestBody& body);
Json change_mode(AdminApi& admin, const RequestBody& body);
Json reload(AdminApi& admin, const RequestBody& body);

}  // namespace admin
}  // namespace switchback
