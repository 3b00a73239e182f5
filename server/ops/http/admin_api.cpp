#include "server/ops/http/admin_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/core/error.h"
#include "common/net/encryption/secrets.h"
#include "common/platform/log.h"
#include "server/ops/dedicated_server.h"

namespace switchback {
namespace admin {

RequestBody::RequestBody(const std::string& body) : object_(Json::object()) {
  try {
    if (!body.empty()) object_ = Json::parse(body);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // after its "[json.exception...]"
    throw HttpError(400, fmt::format("the body is not JSON:{}", what.substr(what.find(']') + 1)));
  }
  if (!object_.is_object()) throw HttpError(400, "the body must be a JSON object");
}

void RequestBody::allow_only(std::initializer_list<std::string_view> names) const {
  for (const auto& field : object_.items()) {
    if (std::ranges::count(names, field.key()) > 0) continue;
    const std::string known = fmt::to_string(fmt::join(names, ", "));
    throw HttpError(400, fmt::format("unknown field \"{}\"; this route takes {}", field.key(),
                                     known.empty() ? "none" : known));
  }
}

void RequestBody::require(const char* name) const {
  if (!has(name)) throw HttpError(400, fmt::format("\"{}\" is missing", name));
}

bool RequestBody::has(const char* name) const {
  return object_.contains(name) && !object_.at(name).is_null();
}

std::optional<std::string> RequestBody::text(const char* name, std::size_t max_size) const {
  if (!has(name)) return std::nullopt;
  const auto* text = object_.at(name).get_ptr<const std::string*>();
  if (text == nullptr || text->size() > max_size || printable(*text) != *text) {
    throw HttpError(
        400, fmt::format("\"{}\" must be a string of at most {} bytes, with no control characters",
                         name, max_size));
  }
  return *text;
}

std::optional<std::uint64_t> RequestBody::count(const char* name, std::uint64_t max) const {
  if (!has(name)) return std::nullopt;
  const Json& value = object_.at(name);
  const std::uint64_t number = value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
  if (number < 1 || number > max) {
    throw HttpError(400, fmt::format("\"{}\" must be a whole number from 1 to {}", name, max));
  }
  return number;
}

std::optional<std::size_t> RequestBody::choice(const char* name,
                                               std::span<const std::string_view> words) const {
  if (!has(name)) return std::nullopt;
  const auto* text = object_.at(name).get_ptr<const std::string*>();
  const auto word = text != nullptr ? std::ranges::find(words, *text) : words.end();
  if (word == words.end()) {
    throw HttpError(400, fmt::format("\"{}\" must be \"{}\"", name, fmt::join(words, "\" or \"")));
  }
  return word - words.begin();
}

}  // namespace admin

namespace {

using admin::HttpError;
using admin::Json;

struct Route {
  std::string_view method;
  std::string_view path;
  Json (*serve)(AdminApi&, const admin::RequestBody&);
};

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "/admin/status", admin::status},
    {"GET", "/admin/players", admin::list_players},
    {"GET", "/admin/bans", admin::list_bans},
    {"GET", "/admin/laps", admin::list_laps},
    {"POST", "/admin/kick", admin::kick},
    {"POST", "/admin/ban", admin::ban},
    {"POST", "/admin/unban", admin::unban},
    {"POST", "/admin/message", admin::message},
    {"POST", "/admin/level", admin::change_level},
    {"POST", "/admin/mode", admin::change_mode},
    {"POST", "/admin/reload", admin::reload},
});

HttpResponse json_response(int status, const Json& body) {
  return {status, body.dump(2, ' ', false, Json::error_handler_t::replace) + "\n",
          "application/json"};
}

HttpResponse error_response(int status, std::string_view problem) {
  HttpResponse response = json_response(status, {{"error", problem}});
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

HttpResponse dispatch(AdminApi& admin, const HttpRequest& request) {
  const auto route = std::ranges::find(kRoutes, request.path, &Route::path);
  if (route == kRoutes.end()) {
    std::string known;
    for (const Route& each : kRoutes) known += fmt::format(", {} {}", each.method, each.path);
    return error_response(404, "no such route; there are" + known.substr(1));
  }
  if (request.method != route->method) {
    HttpResponse response =
        error_response(405, fmt::format("{} takes {}", route->path, route->method));
    response.headers.emplace_back("Allow", route->method);
    return response;
  }
  if (route->method == "POST") {
    log::info("{} asks for {} {}", to_string(request.from), route->path, request.body);
  }
  return json_response(200, route->serve(admin, admin::RequestBody(request.body)));
}

struct ScopedDecrement {
  ~ScopedDecrement() { --count; }

  std::atomic<int>& count;
};

}  // namespace

AdminApi::AdminApi(DedicatedServer& server)
    : server_(server), token_(server.options().authority.admin_token) {}

HttpResponse AdminApi::handle(const HttpRequest& request) {
  try {
    authorize(request);
    const ScopedDecrement on_return{active_requests_};
    if (++active_requests_ > kMaxConcurrentRequests) {
      return error_response(
          429, fmt::format("{} admin requests are under way already", kMaxConcurrentRequests));
    }
    return dispatch(*this, request);
  } catch (const HttpError& error) {
    return error_response(error.status, error.what());
  } catch (const InputError& error) {
    log::warning("{} is refused: {}", request.path, error.what());
    return error_response(422, error.what());
  } catch (const TickUnavailable& error) {
    return error_response(503, error.what());
  } catch (const std::exception& error) {
    log::error("{} failed: {}", request.path, error.what());
    return error_response(500, error.what());
  }
}

void AdminApi::authorize(const HttpRequest& request) {
  const std::scoped_lock lock(token_mutex_);
  if (!token_.empty() && same_secret(bytes_of(token_), bytes_of(request.bearer))) return;
  ++denials_;
  if (token_.empty()) throw HttpError(403, "the admin routes are off: the server has no token");
  throw HttpError(401, request.bearer.empty() ? "send the header \"Authorization: Bearer TOKEN\""
                                              : "the admin token is wrong");
}

void AdminApi::set_token(const std::string& token) {
  const std::scoped_lock lock(token_mutex_);
  token_ = token;
}

std::unique_lock<std::mutex> AdminApi::begin_change() {
  std::unique_lock lock(change_mutex_, std::try_to_lock);
  if (!lock) throw HttpError(409, "another change of level or mode, or a reload, is under way");
  return lock;
}

}  // namespace switchback
