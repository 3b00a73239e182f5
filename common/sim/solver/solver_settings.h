// How one island is solved.
#pragma once

namespace switchback {

struct SolverSettings {
  int iterations = 0;
  int push_iterations = 0;
  double settled_speed = 0;    // m/s of change at which they stop
  int relaxed_iterations = 0;  // the first ones, which are over-relaxed
};

}  // namespace switchback
