#include "common/content/level/noise.h"

#include <cmath>

#include "common/core/random.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// A random plane through a corner of the unit lattice, at `offset` from that corner.
double corner_height(std::uint64_t seed, std::int64_t x, std::int64_t y, Vec2 offset) {
  const std::uint64_t bits = Random(seed + static_cast<std::uint64_t>(x * 1'000'003 + y)).bits();
  const Vec2 gradient{static_cast<double>(bits & 0xffff) / 0x4000 - 2,
                      static_cast<double>(bits >> 48) / 0x4000 - 2};
  return dot(gradient, offset);
}

// Perlin's blend, whose slope and curvature are zero at both ends.
double fade(double t) { return t * t * t * (t * (t * 6 - 15) + 10); }

double gradient_noise(std::uint64_t seed, Vec2 at) {
  const Vec2 corner{std::floor(at.x), std::floor(at.y)};
  const auto x = static_cast<std::int64_t>(corner.x);
  const auto y = static_cast<std::int64_t>(corner.y);
  const Vec2 inside = at - corner;
  const auto along_row = [&](int north) {
    const double up = inside.y - north;
    return mix(corner_height(seed, x, y + north, {inside.x, up}),
               corner_height(seed, x + 1, y + north, {inside.x - 1, up}), fade(inside.x));
  };
  return mix(along_row(0), along_row(1), fade(inside.y));
}

}  // namespace

template <class Shape>
double Noise::sum_of_octaves(Vec2 at, const Shape& shape) const {
  Random seeds(seed_);
  Vec2 place = at * (1 / wavelength_);
  double height = 1;
  double sum = 0;
  for (int octave = 0; octave < octaves_; ++octave) {
    // Turned and shifted, so that the octaves' lattices do not line up.
    place = Vec2{0.8 * place.x - 0.6 * place.y + 0.37, 0.6 * place.x + 0.8 * place.y + 0.61};
    sum += height * shape(gradient_noise(seeds.bits(), place));
    place = place * 2;
    height /= 2;
  }
  return sum;
}

double Noise::rolling(Vec2 at) const {
  return sum_of_octaves(at, [](double value) { return value; });
}

double Noise::ridged(Vec2 at) const {
  constexpr double kCrestRounding = 0.004;
  // Each octave is scaled by the one before, so that crests are craggy and hollows smooth.
  double weight = 1;
  return sum_of_octaves(at, [&](double value) {
    const double crest = weight * square(1 - std::sqrt(square(value) + kCrestRounding));
    weight = 0.7 * crest;
    return crest;
  });
}

}  // namespace switchback
