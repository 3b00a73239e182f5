// Trigonometry from basic arithmetic alone, which gives the same bits on every machine as libm's
// does not. The simulation uses only these. The error is under 1e-14 for angles of a few turns.
#pragma once

namespace switchback::trig {

struct SinCos {
  double sin = 0;
  double cos = 1;
};

SinCos sin_cos(double angle);
double atan2(double y, double x);
double cube_root(double x);

inline double sin(double angle) { return sin_cos(angle).sin; }
inline double cos(double angle) { return sin_cos(angle).cos; }
inline double tan(double angle) {
  const SinCos both = sin_cos(angle);
  return both.sin / both.cos;
}

}  // namespace switchback::trig
