// Units of length and angle, and the rounding of suggested values, for every kind of import.
#pragma once

#include <cmath>

#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback::importer {

inline constexpr double kFoot = 0.3048;
inline constexpr double kEquatorialRadius = 6378137;

inline Vec2 direction_of(double heading_deg) {
  return {std::cos(radians(heading_deg)), std::sin(radians(heading_deg))};
}

// Eastward and northward, from the two radii of curvature of the WGS 84 ellipsoid.
inline Vec2 meters_per_degree(double latitude_deg) {
  constexpr double kEccentricitySquared = 6.69437999014e-3;
  const double bulge = 1 - kEccentricitySquared * square(std::sin(radians(latitude_deg)));
  const double across = kEquatorialRadius / std::sqrt(bulge);
  return {radians(across * std::cos(radians(latitude_deg))),
          radians(across * (1 - kEccentricitySquared) / bulge)};
}

// The largest number of two significant digits that is below `limit`, to suggest to a user.
inline double round_down_two_digits(double limit) {
  const double unit = std::pow(10, std::floor(std::log10(limit)) - 1);
  return std::floor(limit / unit * (1 - 1e-9)) * unit;
}

}  // namespace switchback::importer
