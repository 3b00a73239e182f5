// Particles in flight. Each is a function of its age alone, so no frame steps it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "client/desktop/scene/scene.h"

namespace switchback::desktop {

enum class ParticleType : std::uint8_t { kSmoke, kDust, kClod, kMist, kDrop, kSpark };

// As it was at birth.
struct Particle {
  ParticleType type = ParticleType::kSmoke;
  double birth_time = 0;  // s
  Vec3 position;
  Vec3 velocity;
  double floor = 0;     // the height of the ground or water under it
  double strength = 1;  // from 0 to 1
  double seed = 0;      // from 0 to 1; varies its size and its life
  Color color;
};

class Particles {
 public:
  static constexpr std::size_t kCapacity = 4096;

  // When there are `kCapacity`, it takes the place of another.
  void add(const Particle& particle);
  void drop_expired(double now);
  std::span<const Particle> all() const { return all_; }
  // Those that are in view, the farthest first.
  std::vector<Sprite> sprites(const View& view, double now) const;

 private:
  std::vector<Particle> all_;
  std::size_t next_replaced_ = 0;
};

// How many times over the sprite covers the picture, at most once.
double coverage(const Sprite& sprite, const View& view);
// Leaves out clouds, always the same ones first, until the rest cover the picture at most
// `max_coverage` times. That bounds the cost of drawing them.
void thin_out(std::vector<Sprite>& sprites, const View& view, double max_coverage);

}  // namespace switchback::desktop
