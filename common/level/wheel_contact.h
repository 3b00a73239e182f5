// The places where one wheel touches, and what it rests on among them.
#pragma once

#include <cstdint>

#include "common/core/inline_vector.h"
#include "common/core/vec.h"

namespace switchback {

// A tire deflects about this much, in meters, so contacts within it of the highest share the load.
inline constexpr double kTireDeflection = 0.01;

// In the wheel's frame: x is the way it rolls, y its axle and z the way that its hub slides.
struct WheelHit {
  double lift = 0;  // the z of the hub when the wheel touches
  Vec3 point;
  Vec3 normal;
  std::uint8_t surface = 0;
  int owner = 0;  // as given with the triangle
};

// Up to three hits that share the wheel's load, blended into one.
struct WheelContact {
  int contacts = 0;
  WheelHit hit;
  // How differently the contacts slope along the wheel. A wheel in a groove resists rolling by it.
  double wedge = 0;
};

class WheelHits {
 public:
  void keep(const WheelHit& hit);
  WheelContact rest() const;

 private:
  InlineVector<WheelHit, 8> hits_;  // the highest first
};

}  // namespace switchback
