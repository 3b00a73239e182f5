// Reports the server to an Agones fleet. Two threads of its own talk to the sidecar, one of them
// only of health, and the tick never waits for them.
#pragma once

#include <cstdint>
#include <memory>

#include "server/ops/agones/settings.h"

namespace switchback {

class Authority;

class AgonesAgent {
 public:
  AgonesAgent(std::uint16_t sidecar_port, const AgonesSettings& settings);
  AgonesAgent(const AgonesAgent&) = delete;
  AgonesAgent& operator=(const AgonesAgent&) = delete;
  // Stops, and gives the sidecar until a second after the first `stop` to hear of it.
  ~AgonesAgent();

  // Call it after each tick. The server is ready from the first, and healthy while more come.
  void record_tick(const Authority& authority);
  // Whether the server should stop: it was allocated, and has been empty for the time allowed.
  bool finished() const;
  // Starts to tell the sidecar that the server is shutting down, and returns at once.
  void stop();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// Null unless AGONES_SDK_HTTP_PORT is set. Throws InputError if that is no port.
std::unique_ptr<AgonesAgent> start_agones(const AgonesSettings& settings);

}  // namespace switchback
