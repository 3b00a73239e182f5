// How one island is solved.
#pragma once

namespace switchback {

struct SolverSettings {
  int iterations = 0;
  int push_iterations = 0;
  double settled_speed = 0;  // m/s of change at which they stop
  // How far a row moves, as a share of what it alone would need. The last pass always takes 1.
  double relaxation = 1;
};

}  // namespace switchback
