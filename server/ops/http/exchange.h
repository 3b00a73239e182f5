// One HTTP request and its answer, through cpp-httplib, whose header stays out of ours.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/net/address.h"

namespace switchback {

class Caller;

inline constexpr std::size_t kMaxHttpBody = 8 << 10;

struct HttpRequest {
  Address from;
  std::string method;  // GET for HEAD too
  std::string path;
  std::string bearer;  // the token of its Authorization header, if any
  std::string body;
};

struct HttpAnswer {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
};

using HttpHandler = std::function<HttpAnswer(const HttpRequest&)>;

// What it returns reads one request from a caller and answers it, on any number of threads.
std::function<void(Caller&)> speak_http(HttpHandler handler);

}  // namespace switchback
