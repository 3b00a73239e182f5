#include "client/desktop/effects/particles.h"

#include <array>
#include <functional>
#include <utility>

namespace switchback::desktop {
namespace {

struct ParticleTraits {
  SpriteShape shape;
  double life;  // s, on average
  double first_radius;
  double last_radius;
  double drag;  // 1/s
  double lift;  // m/s², less gravity
  double opacity;
  double exposure;  // s of its path that its streak shows
};

// In the order of `ParticleType`.
constexpr auto kParticleTraits = std::to_array<ParticleTraits>({
    {SpriteShape::kCloud, 1.8, 0.32, 1.2, 1.8, 1.2, 0.66, 0},
    {SpriteShape::kCloud, 1.6, 0.32, 1.35, 1.7, 0.7, 0.7, 0},
    {SpriteShape::kLump, 0.8, 0.045, 0.04, 0.5, -kGravity, 1, 0.002},
    {SpriteShape::kCloud, 0.9, 0.25, 0.9, 2.0, -3, 0.75, 0},
    {SpriteShape::kLump, 0.8, 0.045, 0.025, 0.8, -kGravity, 0.9, 0.006},
    {SpriteShape::kSpark, 0.7, 0.04, 0.02, 0.9, -kGravity, 1, 0.028},
});

const ParticleTraits& traits_of(const Particle& particle) {
  return kParticleTraits[static_cast<std::size_t>(particle.type)];
}

double life_of(const Particle& particle) {
  return traits_of(particle).life * mix(0.6, 1.4, particle.seed);
}

// With linear drag k, the velocity closes on the terminal one as exp(-k t).
Sprite sprite_at(const Particle& particle, double age) {
  const ParticleTraits& traits = traits_of(particle);
  const Vec3 terminal = kUp * (traits.lift / traits.drag);
  const Vec3 excess = particle.velocity - terminal;
  const double kept = std::exp(-traits.drag * age);
  const double left = 1 - age / life_of(particle);
  const double fade = traits.shape == SpriteShape::kCloud
                          ? saturate(age / 0.04) * left * left * mix(0.25, 1, particle.strength)
                          : saturate(4 * left);
  return {.position = particle.position + terminal * age + excess * ((1 - kept) / traits.drag),
          .streak = (terminal + excess * kept) * std::min(traits.exposure, age),
          .radius = mix(traits.last_radius, traits.first_radius, left * left * left) *
                    mix(0.65, 1.35, particle.seed),
          .floor = particle.floor,
          .opacity = traits.opacity * fade,
          .seed = particle.seed,
          .color = particle.color,
          .shape = traits.shape};
}

// From 0 to 1, and nothing to do with its size.
double rank_of(const Sprite& sprite) { return std::fmod(sprite.seed * 64, 1); }

}  // namespace

void Particles::add(const Particle& particle) {
  if (all_.size() < kCapacity) {
    all_.push_back(particle);
  } else {
    all_[next_replaced_++ % kCapacity] = particle;
  }
}

void Particles::drop_expired(double now) {
  std::erase_if(all_, [&](const Particle& each) { return now - each.birth_time >= life_of(each); });
  next_replaced_ = 0;  // the oldest are at the front
}

std::vector<Sprite> Particles::sprites(const View& view, double now) const {
  std::vector<Sprite> sprites;
  for (const Particle& particle : all_) {
    const double age = now - particle.birth_time;
    if (age < 0 || age >= life_of(particle)) continue;
    const Sprite sprite = sprite_at(particle, age);
    const double reach = sprite.radius + length(sprite.streak);
    if (view.may_see(Box::around(sprite.position, {reach, reach, reach}))) {
      sprites.push_back(sprite);
    }
  }
  std::ranges::sort(sprites, std::greater(),
                    [&](const Sprite& each) { return dot(each.position, view.eye.axes.forward); });
  return sprites;
}

double coverage(const Sprite& sprite, const View& view) {
  const double depth = std::max(view.eye.to_local(sprite.position).x, View::kNear);
  const Vec2 half = view.half_extent();
  return saturate(square(sprite.radius / depth) / (half.x * half.y));
}

void thin_out(std::vector<Sprite>& sprites, const View& view, double max_coverage) {
  std::vector<std::pair<double, double>> clouds;  // rank and coverage
  for (const Sprite& sprite : sprites) {
    if (sprite.shape == SpriteShape::kCloud)
      clouds.emplace_back(rank_of(sprite), coverage(sprite, view));
  }
  std::ranges::sort(clouds);
  auto first_out = clouds.begin();
  for (double total = 0; first_out != clouds.end(); ++first_out) {
    total += first_out->second;
    if (total > max_coverage) break;
  }
  if (first_out == clouds.end()) return;
  const double share = std::max(first_out->first, 1e-9);
  for (Sprite& sprite : sprites) {
    if (sprite.shape != SpriteShape::kCloud) continue;
    // Those next in line fade, and the others thicken to stand in for those that are gone.
    const double margin = saturate((share - rank_of(sprite)) / (0.3 * share * (1 - share)));
    sprite.opacity = margin * saturate(sprite.opacity * std::min(1 / share, 2.5));
  }
  std::erase_if(sprites, [](const Sprite& sprite) { return sprite.opacity <= 0; });
}

}  // namespace switchback::desktop
