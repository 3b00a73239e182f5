#include "tests/e2e/agones/fake_sidecar.h"

#include <gtest/gtest.h>
#include <httplib.h>

#include <condition_variable>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/support/process/process.h"

namespace switchback {
namespace {

using nlohmann::json;
using GameServer = FakeSidecar::GameServer;
using RoamBehavior = FakeSidecar::RoamBehavior;

const std::string kList = "/v1beta1/lists/players";
const std::map<std::string, std::string> kStateAfter = {
    {"POST /ready", "Ready"}, {"POST /allocate", "Allocated"}, {"POST /shutdown", "Shutdown"}};

struct Response {
  int status = 200;
  json body = json::object();
};

// The sidecar's errors have gRPC's code 2, "unknown", which its gateway turns into 500.
Response refusal(const std::string& message) { return {500, {{"code", 2}, {"message", message}}}; }

bool has_only_the_string(const json& body, const char* key) {
  return body.is_object() && body.size() == 1 && body.contains(key) && body.at(key).is_string();
}

bool is_well_formed(const std::string& call, const httplib::Request& request) {
  if (!request.params.empty()) return false;
  if (call == "GET /gameserver" || call == "GET " + kList) return request.body.empty();
  if (request.get_header_value("Content-Type") != "application/json") return false;
  const json body = json::parse(request.body, nullptr, false);
  if (kStateAfter.contains(call) || call == "POST /health") return body == json::object();
  if (call == "PATCH " + kList) return has_only_the_string(body, "capacity");
  return (call == "POST " + kList + ":addValue" || call == "POST " + kList + ":removeValue") &&
         has_only_the_string(body, "value");
}

Response act_on_list(GameServer& server, const std::string& call, const json& body) {
  if (!server.has_list) return refusal("list not found: players");
  if (call.starts_with("PATCH")) {
    const std::size_t capacity = std::stoul(body.at("capacity").get<std::string>());
    if (server.in_default_namespace) return refusal("no gameservers for fleet");
    if (capacity > server.fleet_capacity) return refusal("out of range");
    server.capacity = capacity;
    while (server.players.size() > capacity) server.players.erase(server.players.begin());
  } else if (call.ends_with(":addValue")) {
    if (server.players.size() >= server.capacity) return refusal("out of range");
    if (!server.players.insert(body.at("value").get<std::string>()).second) {
      return refusal("already exists");
    }
  } else if (call.ends_with(":removeValue")) {
    if (server.players.erase(body.at("value").get<std::string>()) == 0) return refusal("not found");
  }
  return {200,
          {{"name", "players"},
           {"capacity", std::to_string(server.capacity)},
           {"values", server.players}}};
}

json describe(const GameServer& server) {
  json annotations = json::object();
  if (server.allocations > 0) {
    annotations["agones.dev/last-allocated"] =
        "2025-01-01T00:00:00." + std::to_string(server.allocations) + "Z";
  }
  return {{"object_meta", {{"annotations", annotations}}}, {"status", {{"state", server.state}}}};
}

Response act(GameServer& server, const std::string& call, const json& body) {
  if (call.find(kList) != std::string::npos) return act_on_list(server, call, body);
  if (call == "GET /gameserver") return {200, describe(server)};
  if (call == "POST /allocate") server.allocate();
  if (kStateAfter.contains(call)) server.state = kStateAfter.at(call);
  return {};
}

bool trickle(std::size_t /*offset*/, httplib::DataSink& sink) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return sink.write(" ", 1);
}

}  // namespace

struct FakeSidecar::Impl {
  void answer(const httplib::Request& request, httplib::Response& response) {
    const std::string call = request.method + " " + request.path;
    std::unique_lock lock(mutex);
    ++server.calls[call];
    if (!is_well_formed(call, request)) {
      ADD_FAILURE() << "not in Agones' API: " << call << " " << request.body;
      response.status = 400;
      return;
    }
    const char* const type = "application/json";
    const auto behavior = [&] {
      return server.only_call.empty() || server.only_call == call ? server.behavior
                                                                  : RoamBehavior::kNormal;
    };
    // As in the sidecar, a call that has waited takes effect even if its caller has given up.
    edited.wait(lock,
                [&] { return behavior() != RoamBehavior::kStalled || call == "POST /health"; });
    switch (behavior()) {
      case RoamBehavior::kStarting:
        response.status = 503;
        return;
      case RoamBehavior::kCutOff:
        return response.set_chunked_content_provider(type, [](auto, auto&) { return false; });
      case RoamBehavior::kGarbled:
        return response.set_content("<html>\xff", type);
      case RoamBehavior::kEndless:
        return response.set_chunked_content_provider(type, trickle);
      case RoamBehavior::kForgetful:
      case RoamBehavior::kStalled:
      case RoamBehavior::kNormal:
        GameServer copy = server;
        const Response answer = act(behavior() == RoamBehavior::kForgetful ? copy : server, call,
                                    json::parse(request.body, nullptr, false));
        response.status = answer.status;
        response.set_content(answer.body.dump(), type);
    }
  }

  std::mutex mutex;
  std::condition_variable edited;
  GameServer server;
  httplib::Server http;
  std::uint16_t port = 0;
  std::thread thread;
};

FakeSidecar::FakeSidecar() : impl_(std::make_unique<Impl>()) {
  const auto answer = [this](const httplib::Request& request, httplib::Response& response) {
    impl_->answer(request, response);
  };
  httplib::Server& http = impl_->http;
  // Each stalled call keeps a thread. httplib owns the pool.
  http.new_task_queue = [] { return std::make_unique<httplib::ThreadPool>(64).release(); };
  http.Get(".*", answer).Post(".*", answer).Put(".*", answer).Patch(".*", answer);
  http.Delete(".*", answer).set_tcp_nodelay(true);
  impl_->port = static_cast<std::uint16_t>(http.bind_to_any_port("127.0.0.1"));
  impl_->thread = std::thread([&http] { http.listen_after_bind(); });
  wait_until([&] { return http.is_running(); });
}

FakeSidecar::~FakeSidecar() {
  set_behavior(RoamBehavior::kNormal);
  impl_->http.stop();
  impl_->thread.join();
}

std::uint16_t FakeSidecar::port() const { return impl_->port; }

GameServer FakeSidecar::game_server() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->server;
}

void FakeSidecar::edit(const std::function<void(GameServer&)>& change) {
  const std::lock_guard lock(impl_->mutex);
  change(impl_->server);
  impl_->edited.notify_all();
}

}  // namespace switchback
