// The linear system in a rigid body's six velocities that the wheel solver builds and solves.
#pragma once

#include <array>
#include <cstddef>

#include "common/core/vec.h"
#include "common/vehicle/parts/body.h"

namespace switchback {

// Three linear parts, then three angular: a velocity, an impulse, or a row of a Jacobian.
using Six = std::array<double, 6>;

inline Six six(const Vec3& linear, const Vec3& angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
inline Six six(const Twist& twist) { return six(twist.velocity, twist.spin); }

// Its product with the body's velocity is the speed of `point` along `direction`.
inline Six row_at(const Vec3& point, const Vec3& direction) {
  return six(direction, cross(point, direction));
}

inline double dot(const Six& a, const Six& b) {
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline void add_scaled(Six& to, const Six& from, double scale) {
#pragma GCC unroll 6
  for (std::size_t i = 0; i < 6; ++i) to[i] += from[i] * scale;
}

inline Six scaled(const Six& from, double scale) {
  return {from[0] * scale, from[1] * scale, from[2] * scale,
          from[3] * scale, from[4] * scale, from[5] * scale};
}

// Symmetric and positive definite; only the lower triangle is kept.
class BodyMatrix {
 public:
  explicit BodyMatrix(const Six& diagonal) {
    for (std::size_t i = 0; i < 6; ++i) at_[i][i] = diagonal[i];
  }

  // Adds a bᵀ. What is added must sum to something symmetric.
  void add_outer(const Six& a, const Six& b) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < 6; ++i) {
#pragma GCC unroll 6
      for (std::size_t j = 0; j <= (i | 1U); ++j) at_[i][j] += a[i] * b[j];
    }
  }

  // L D Lᵀ, in place, with the inverse of D on the diagonal.
  void factor() {
#pragma GCC unroll 6
    for (std::size_t k = 0; k < 6; ++k) {
      at_[k][k] = 1 / at_[k][k];
#pragma GCC unroll 6
      for (std::size_t i = 5; i > k; --i) {
        const double multiplier = at_[i][k] * at_[k][k];
#pragma GCC unroll 6
        for (std::size_t j = k + 1; j <= i; ++j) at_[i][j] -= multiplier * at_[j][k];
        at_[i][k] = multiplier;
      }
    }
  }

  // After `factor`.
  Six solve(Six x) const {
#pragma GCC unroll 6
    for (std::size_t i = 1; i < 6; ++i) {
#pragma GCC unroll 6
      for (std::size_t j = 0; j < i; ++j) x[i] -= at_[i][j] * x[j];
    }
#pragma GCC unroll 6
    for (std::size_t done = 0; done < 6; ++done) {
      const std::size_t i = 5 - done;
      x[i] *= at_[i][i];
#pragma GCC unroll 6
      for (std::size_t j = 5; j > i; --j) x[i] -= at_[j][i] * x[j];
    }
    return x;
  }

 private:
  std::array<Six, 6> at_{};
};

}  // namespace switchback
