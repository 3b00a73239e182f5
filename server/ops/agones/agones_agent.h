// Reports the server to an Agones fleet. Two threads of its own talk to the sidecar, one of them
// only of health, and the tick never waits for them.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>

#include "server/ops/agones/lifecycle.h"

namespace switchback {

class Authority;

class AgonesAgent {
 public:
  AgonesAgent(std::uint16_t sidecar_port, const AgonesSettings& settings);
  // Stops, and gives the sidecar until a second after the first `stop` to hear of it.
  ~AgonesAgent();

  // Call it after each tick. The server is ready from the first, and healthy while more come.
  void record_tick(const Authority& authority);
  // Whether the server should stop: it was allocated, and has been empty for the time allowed.
  bool finished() const { return finished_; }
  // Starts to tell the sidecar that the server is shutting down, and returns at once.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void report_health();
  void report_shutdown();

  SidecarClient sidecar_;
  SidecarClient health_sidecar_;
  AgonesLifecycle lifecycle_;

  // Only the tick thread uses these.
  Clock::time_point players_due_;
  bool finished_ = false;

  std::atomic<std::uint64_t> ticks_ = 0;
  std::atomic<bool> idle_ = false;
  std::atomic<bool> stopping_ = false;
  Clock::time_point deadline_;  // set before `stopping_`
  std::mutex mutex_;            // never held during a call to the sidecar
  std::condition_variable wake_;
  std::vector<std::uint32_t> players_;
  std::future<void> running_;
  std::future<void> reporting_health_;
};

// Null unless AGONES_SDK_HTTP_PORT is set. Throws InputError if that is no port.
std::unique_ptr<AgonesAgent> start_agones(const AgonesSettings& settings);

}  // namespace switchback
