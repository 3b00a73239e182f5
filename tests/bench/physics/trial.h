// One timed run of one engine on one scene.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "common/vehicle/body_state.h"
#include "tests/bench/physics/scene.h"

namespace switchback::bench {

// A world with a car at each of a scene's places, none of which ever sleeps.
class Engine {
 public:
  virtual ~Engine() = default;
  // Applies each car's controls and takes one whole step. This alone is timed.
  virtual void step(std::span<const Controls> controls) = 0;
  // With x along the nose and z through the roof.
  virtual BodyState body(std::size_t car) const = 0;
};

// The whole of an engine's program. It prints the trial's figures as JSON, or fails if the cars did
// not do what the scene asks.
int run_trial(int argc, char** argv,
              const std::function<std::unique_ptr<Engine>(const Scene&)>& make_engine);

// Used by this process so far.
double cpu_microseconds();

}  // namespace switchback::bench
