// What the files of the admin routes share. Each route runs on the thread of its request.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "server/ops/http/admin_api.h"

namespace switchback::admin {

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

}  // namespace switchback::admin
