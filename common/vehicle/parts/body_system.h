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

inline Vec6 sum_lanes(const JacobianRows& rows) {
  const Quad first = sum_lanes(rows[0], rows[1], rows[2], rows[3]);
  const Quad last = sum_lanes(rows[4], rows[5], rows[4], rows[5]);
  return {first[0], first[1], first[2], first[3], last[0], last[1]};
}

inline void add_scaled(Vec6& to, const Vec6& from, double scale) {
#pragma GCC unroll 6
  for (std::size_t i = 0; i < 6; ++i) to[i] += from[i] * scale;
}

// Symmetric and positive definite; only the lower triangle is kept.
class BodyMatrix {
 public:
  // The places of the triangle's entries, column by column, and some spare ones that fill a quad.
  static constexpr std::size_t kPlaces = 24;
  static constexpr std::size_t place_of(std::size_t row, std::size_t column) {
    return column * (11 - column) / 2 + row;
  }

  explicit BodyMatrix(const Vec6& diagonal) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < 6; ++i) at(i, i) = diagonal[i];
  }

  void add(std::size_t row, std::size_t column, double value) {
    SB_ASSERT(column <= row);
    at(row, column) += value;
  }
  // Adds the sum of the lanes to each place.
  void add(const std::array<Quad, kPlaces>& parts) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kPlaces; i += kLanes) {
      const Quad sums = sum_lanes(parts[i], parts[i + 1], parts[i + 2], parts[i + 3]);
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < kLanes; ++lane) entries_[i + lane] += sums[lane];
    }
  }

  // L D Lᵀ, in place, with the inverse of D on the diagonal. Pivots go in pairs, whose divisions
  // need not wait for each other: the second is the pair's determinant over the first.
  void factor() {
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 6; k += 2) {
      const double first = at(k, k);
      const double second = first / (first * at(k + 1, k + 1) - at(k + 1, k) * at(k + 1, k));
      eliminate(k, 1 / first);
      eliminate(k + 1, second);
    }
  }

  // After `factor`.
  Vec6 solve(Vec6 x) const {
#pragma GCC unroll 6
    for (std::size_t i = 1; i < 6; ++i) {
#pragma GCC unroll 6
      for (std::size_t j = 0; j < i; ++j) x[i] -= at(i, j) * x[j];
    }
#pragma GCC unroll 6
    for (std::size_t done = 0; done < 6; ++done) {
      const std::size_t i = 5 - done;
      x[i] *= at(i, i);
#pragma GCC unroll 6
      for (std::size_t j = 5; j > i; --j) x[i] -= at(j, i) * x[j];
    }
    return x;
  }

 private:
  void eliminate(std::size_t k, double inverse_pivot) {
    at(k, k) = inverse_pivot;
#pragma GCC unroll 6
    for (std::size_t i = 5; i > k; --i) {
      const double multiplier = at(i, k) * inverse_pivot;
#pragma GCC unroll 6
      for (std::size_t j = k + 1; j <= i; ++j) at(i, j) -= multiplier * at(j, k);
      at(i, k) = multiplier;
    }
  }
  double& at(std::size_t row, std::size_t column) { return entries_[place_of(row, column)]; }
  double at(std::size_t row, std::size_t column) const { return entries_[place_of(row, column)]; }

  std::array<double, kPlaces> entries_{};
};

}  // namespace switchback
