#include "server/ops/http/admin.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/net/secret_random.h"
#include "server/ops/http/admin_routes.h"
#include "server/ops/run.h"

namespace switchback {
namespace admin {

Fields::Fields(const std::string& body) : object_(Json::object()) {
  try {
    if (!body.empty()) object_ = Json::parse(body);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // after its "[json.exception...]"
    throw HttpError(400, fmt::format("the body is not JSON:{}", what.substr(what.find(']') + 1)));
  }
  if (!object_.is_object()) throw HttpError(400, "the body must be a JSON object");
}

void Fields::allow_only(std::initializer_list<std::string_view> names) const {
  for (const auto& field : object_.items()) {
    if (std::ranges::count(names, field.key()) > 0) continue;
    const std::string known = fmt::to_string(fmt::join(names, ", "));
    throw HttpError(400, fmt::format("unknown field \"{}\"; this route takes {}", field.key(),
                                     known.empty() ? "none" : known));
  }
}

void Fields::require(const char* name) const {
  if (!has(name)) throw HttpError(400, fmt::format("\"{}\" is missing", name));
}

bool Fields::has(const char* name) const {
  return object_.contains(name) && !object_.at(name).is_null();
}

std::optional<std::string> Fields::text(const char* name, std::size_t max_size) const {
  if (!has(name)) return std::nullopt;
  const auto* text = object_.at(name).get_ptr<const std::string*>();
  if (text == nullptr || text->size() > max_size || printable(*text) != *text) {
    throw HttpError(
        400, fmt::format("\"{}\" must be a string of at most {} bytes, with no control characters",
                         name, max_size));
  }
  return *text;
}

std::optional<std::uint64_t> Fields::count(const char* name, std::uint64_t most) const {
  if (!has(name)) return std::nullopt;
  const Json& value = object_.at(name);
  const std::uint64_t number = value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
  if (number < 1 || number > most) {
    throw HttpError(400, fmt::format("\"{}\" must be a whole number from 1 to {}", name, most));
  }
  return number;
}

std::optional<std::size_t> Fields::choice(const char* name,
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
  Json (*serve)(Admin&, const admin::Fields&);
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

HttpAnswer answer_with(int status, const Json& body) {
  return {status, body.dump(2, ' ', false, Json::error_handler_t::replace) + "\n",
          "application/json"};
}

HttpAnswer refusal(int status, std::string_view problem) {
  HttpAnswer answer = answer_with(status, {{"error", problem}});
  if (status == 401) answer.headers.emplace_back("WWW-Authenticate", "Bearer");
  return answer;
}

HttpAnswer dispatch(Admin& admin, const HttpRequest& request) {
  const auto route = std::ranges::find(kRoutes, request.path, &Route::path);
  if (route == kRoutes.end()) {
    std::string known;
    for (const Route& each : kRoutes) known += fmt::format(", {} {}", each.method, each.path);
    return refusal(404, "no such route; there are" + known.substr(1));
  }
  if (request.method != route->method) {
    HttpAnswer answer = refusal(405, fmt::format("{} takes {}", route->path, route->method));
    answer.headers.emplace_back("Allow", route->method);
    return answer;
  }
  if (route->method == "POST") {
    log::info("{} asks for {} {}", to_string(request.from), route->path, request.body);
  }
  return answer_with(200, route->serve(admin, admin::Fields(request.body)));
}

class Counted {
 public:
  explicit Counted(std::atomic<int>& count) : count_(count), place_(++count) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --count_; }

  int place() const { return place_; }

 private:
  std::atomic<int>& count_;
  int place_;
};

}  // namespace

Admin::Admin(Run& run) : run_(run), token_(run.options().authority.admin_token) {}

HttpAnswer Admin::answer(const HttpRequest& request) {
  try {
    authorize(request);
    const Counted counted(at_once_);
    if (counted.place() > kMaxAtOnce) {
      return refusal(429, fmt::format("{} admin requests are under way already", kMaxAtOnce));
    }
    return dispatch(*this, request);
  } catch (const HttpError& error) {
    return refusal(error.status, error.what());
  } catch (const InputError& error) {
    log::warning("{} is refused: {}", request.path, error.what());
    return refusal(422, error.what());
  } catch (const NotTicking& error) {
    return refusal(503, error.what());
  } catch (const std::exception& error) {
    log::error("{} failed: {}", request.path, error.what());
    return refusal(500, error.what());
  }
}

void Admin::authorize(const HttpRequest& request) {
  const std::scoped_lock lock(token_mutex_);
  if (!token_.empty() && same_secret(bytes_of(token_), bytes_of(request.bearer))) return;
  ++denials_;
  if (token_.empty()) throw HttpError(403, "the admin routes are off: the server has no token");
  throw HttpError(401, request.bearer.empty() ? "send the header \"Authorization: Bearer TOKEN\""
                                              : "the admin token is wrong");
}

void Admin::set_token(const std::string& token) {
  const std::scoped_lock lock(token_mutex_);
  token_ = token;
}

std::unique_lock<std::mutex> Admin::begin_change() {
  std::unique_lock lock(change_mutex_, std::try_to_lock);
  if (!lock) throw HttpError(409, "another change of level or mode, or a reload, is under way");
  return lock;
}

}  // namespace switchback
