#include "common/core/trig.h"

#include <cmath>
#include <cstdint>

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback::trig {
namespace {

// Taylor series in nested form, sin x = x (1 - x²/(2·3) (1 - x²/(4·5) (…))), for |x| <= pi/4.
template <int Terms>
SinCos series(double x) {
  const double x2 = x * x;
  double sine = 1;
  double cosine = 1;
#pragma GCC unroll 8
  for (int n = 2 * Terms; n > 0; n -= 2) {
    sine = 1 - x2 * (1.0 / (n * (n + 1))) * sine;
    cosine = 1 - x2 * (1.0 / (n * (n - 1))) * cosine;
  }
  return {x * sine, cosine};
}

// For |t| <= 1. Halving the angle twice brings it under 0.2, where the series converges quickly.
double atan_unit(double t) {
  t /= 1 + std::sqrt(1 + t * t);
  t /= 1 + std::sqrt(1 + t * t);
  double sum = 0;
#pragma GCC unroll 11
  for (int n = 21; n > 0; n -= 2) sum = 1.0 / n - t * t * sum;
  return 4 * t * sum;
}

}  // namespace

SinCos sin_cos(double angle) {
  if (std::abs(angle) < 0.04) return series<3>(angle);
  if (std::abs(angle) < kPi / 4) return series<7>(angle);
  const double quarters = std::floor(angle * (2 / kPi) + 0.5);
  const SinCos near = series<7>(angle - quarters * (kPi / 2));
  switch (static_cast<std::int64_t>(quarters) & 3) {
    case 0:
      return near;
    case 1:
      return {near.cos, -near.sin};
    case 2:
      return {-near.sin, -near.cos};
    default:
      return {-near.cos, near.sin};
  }
}

double atan2(double y, double x) {
  if (std::abs(y) > std::abs(x)) return sign(y) * (kPi / 2) - atan_unit(x / y);
  if (x == 0) return 0;
  return atan_unit(y / x) + (x < 0 ? sign(y) * kPi : 0);
}

// Newton's method, from the powers 1/4 + 1/16 + 1/64.
double cube_root(double x) {
  SB_ASSERT(x >= 0 || std::isnan(x));
  if (x == 0) return 0;
  double root = 1;
  double power = x;
  for (int i = 0; i < 3; ++i) root *= power = std::sqrt(std::sqrt(power));
  for (int i = 0; i < 5; ++i) root = (2 * root + x / (root * root)) / 3;
  return root;
}

}  // namespace switchback::trig
