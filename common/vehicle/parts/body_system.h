// The linear system in a rigid body's six velocities that the wheel solver builds and solves.
#pragma once

#include <array>
#include <cstddef>

#include "common/core/assert.h"
#include "common/core/quad_vec.h"
#include "common/vehicle/parts/body.h"

namespace switchback {

// Three linear parts, then three angular: a velocity, an impulse, or a row of a Jacobian.
using Vec6 = std::array<double, 6>;

inline Vec6 vec6(const Vec3& linear, const Vec3& angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
inline Vec6 vec6(const Twist& twist) { return vec6(twist.velocity, twist.spin); }

// A row of a Jacobian for each of four wheels.
using JacobianRows = std::array<Quad, 6>;

// Its product with the body's velocity is the speed of `point` along `direction`.
inline JacobianRows jacobian_rows(const Quad3& point, const Quad3& direction) {
  const Quad3 lever = cross(point, direction);
  return {direction.x, direction.y, direction.z, lever.x, lever.y, lever.z};
}

inline Quad dot(const JacobianRows& a, const Vec6& b) {
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline double dot(const Vec6& a, const Vec6& b) {
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline void add_scaled(Vec6& to, const Vec6& from, double scale) {
#pragma GCC unroll 6
  for (std::size_t i = 0; i < 6; ++i) to[i] += from[i] * scale;
}

// Symmetric and positive definite; only the lower triangle is kept.
class BodyMatrix {
 public:
  explicit BodyMatrix(const Vec6& diagonal) {
    for (std::size_t i = 0; i < 6; ++i) at_[i][i] = diagonal[i];
  }

  void add(std::size_t row, std::size_t column, double value) {
    SB_ASSERT(column <= row);
    at_[row][column] += value;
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
  Vec6 solve(Vec6 x) const {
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
  std::array<Vec6, 6> at_{};
};

}  // namespace switchback
