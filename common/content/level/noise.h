// Seeded gradient noise from basic arithmetic, which is the same on every machine.
#pragma once

#include <cstdint>

#include "common/core/vec.h"

namespace switchback {

class Noise {
 public:
  // `wavelength` is the size of the largest features, in meters. Each further octave has half the
  // size and half the height.
  Noise(std::uint64_t seed, double wavelength, int octaves)
      : seed_(seed), wavelength_(wavelength), octaves_(octaves) {}

  // Smooth, and mostly from -1 to 1.
  double rolling(Vec2 at) const;
  // With crests where `rolling` crosses zero, and mostly from 0 to 1.
  double ridged(Vec2 at) const;

 private:
  template <class Shape>
  double sum_of_octaves(Vec2 at, const Shape& shape) const;

  std::uint64_t seed_;
  double wavelength_;
  int octaves_;
};

}  // namespace switchback
