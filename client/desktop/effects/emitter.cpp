#include "client/desktop/effects/emitter.h"

namespace switchback::desktop {
namespace {

// In m/s.
constexpr double kLeastSpraySpeed = 1.5;
constexpr double kFullSpraySpeed = 11;
constexpr double kLeastJolt = 0.5;
constexpr double kFullJolt = 8;
constexpr double kFastestThrow = 9;

constexpr Color kFoam{240, 250, 255};
constexpr Color kRoadDust{206, 200, 188};
constexpr Color kEmber{255, 176, 48};

double share_between(double value, double least, double full) {
  return saturate((value - least) / (full - least));
}

}  // namespace

void Emitter::tire(const Source& source, const Vec3& tread, double slide, const Footing& footing) {
  if (slide <= 0) return;
  const Vec3 thrown = clamp_length(tread, kFastestThrow);
  // A cloud is drawn along in the vehicle's wake.
  const Vec3 drift = source.velocity * 0.6 + thrown * 0.15 + kUp * 0.9;
  stream(source, {footing.cloud, footing.cloud_color, drift, 0.9, slide},
         footing.cloud_rate * std::sqrt(slide));
  const Vec3 fling = source.velocity * 0.5 + thrown * 0.5 + kUp * (2 + 2 * slide);
  stream(source, {Matter::kClod, footing.clod_color, fling, 1.6}, footing.clod_rate * slide);
}

void Emitter::spray(const Source& source, const Vec3& outward) {
  const double force = share_between(length(source.velocity), kLeastSpraySpeed, kFullSpraySpeed);
  if (force <= 0) return;
  const Vec3 carried{0.55 * source.velocity.x, 0.55 * source.velocity.y, 0};
  const Vec3 thrown = (outward * 3.2 + kUp * 3.4) * mix(0.4, 1, force);
  stream(source, {Matter::kMist, kFoam, carried + thrown * 0.7, 0.6, force}, 36 * std::sqrt(force));
  stream(source, {Matter::kDrop, kFoam, carried + thrown, 1.3}, 60 * force);
}

void Emitter::blow(const Downwash& wash, const Vec3& velocity, const Footing& footing) {
  constexpr int kJets = 8;
  constexpr double kRate = 55;                             // 1/s, for each meter of radius
  const bool swept = footing.is_hard() && !wash.on_water;  // there is little to lift
  Jet jet{.matter = wash.on_water ? Matter::kMist : Matter::kDust,
          .color = swept ? kRoadDust : footing.cloud_color,
          .scatter = 1,
          .strength = wash.strength * (swept ? 0.15 : 0.8)};
  if (wash.on_water) jet.color = kFoam;
  const Vec3 carried{velocity.x, velocity.y, 0};
  for (int each = 0; each < kJets; ++each) {
    const double angle = 2 * kPi * (each + random.unit()) / kJets;
    const Vec3 outward{std::cos(angle), std::sin(angle), 0};
    jet.velocity =
        carried * 0.5 + outward * (2 + 9 * wash.strength) + kUp * (wash.on_water ? 2 : 0.3);
    stream({wash.center + outward * wash.radius + kUp * 0.3, carried, wash.center.z}, jet,
           kRate * wash.radius / kJets * std::sqrt(wash.strength) * (swept ? 0.4 : 1));
  }
}

void Emitter::grind(const Source& source, double force) {
  stream(source, {Matter::kSpark, kEmber, source.velocity * 0.55 + kUp * 1.8, 2.2}, 110 * force);
}

void Emitter::sparks(const Source& source, double jolt) {
  const double force = share_between(jolt, kLeastJolt, kFullJolt);
  if (force <= 0) return;
  const Vec3 carried = source.velocity * 0.8 + kUp * 3;
  burst(source, {Matter::kSpark, kEmber, carried, mix(3.5, 7, force)}, mix(30, 130, force), 0);
  burst(source, {Matter::kSmoke, {200, 200, 204}, carried * 0.4, 1.5, force}, 4, 0);
}

void Emitter::blast(const Source& source, double size) {
  const Vec3 carried = source.velocity * 0.6 + kUp * mix(1, 3, size);
  burst(source, {Matter::kSpark, kEmber, carried, mix(3, 9, size)}, mix(10, 120, size), 0);
  burst(source, {Matter::kSmoke, {90, 88, 86}, carried * 0.5, mix(0.5, 3, size), mix(0.2, 1, size)},
        mix(1, 14, size), 0);
}

void Emitter::smoke(const Source& source, double thickness) {
  const auto gray = static_cast<std::uint8_t>(mix(200, 60, thickness));
  stream(source,
         {Matter::kSmoke,
          {gray, gray, gray},
          source.velocity * 0.5 + kUp * 2,
          0.5,
          mix(0.25, 0.6, thickness)},
         9);
}

void Emitter::thud(const Source& source, double jolt, const Footing& footing) {
  const double force = share_between(jolt, kLeastJolt, kFullJolt);
  if (force <= 0) return;
  const Vec3 carried = source.velocity * 0.4 + kUp;
  burst(source, {footing.cloud, footing.cloud_color, carried, 2.5, force}, mix(4, 14, force), 0);
  burst(source, {Matter::kClod, footing.clod_color, carried + kUp * 2, 3},
        footing.clod_rate * force * 0.5, 0);
}

void Emitter::splash(const Source& source, double jolt) {
  const double force = share_between(jolt, kLeastJolt, kFullJolt);
  const Vec3 carried = source.velocity * 0.4 + kUp * mix(2, 5, force);
  burst(source, {Matter::kMist, kFoam, carried, 5, force}, 30 * force, 0);
  burst(source, {Matter::kDrop, kFoam, carried, 4.5}, 120 * force, 0);
}

void Emitter::stream(const Source& source, const Jet& jet, double rate) {
  burst(source, jet, rate * elapsed * density, elapsed);
}

// They set out from along the source's path of the last `over` seconds, and so leave no gaps.
void Emitter::burst(const Source& source, const Jet& jet, double count, double over) {
  // Rounding by chance keeps the mean, however short a tick is.
  for (auto left = static_cast<int>(std::floor(count + random.unit())); left > 0; --left) {
    const double ago = over * random.unit();
    const Vec3 aside{random.between(-1, 1), random.between(-1, 1), random.between(-0.6, 0.8)};
    particles.add({.matter = jet.matter,
                   .born = now - ago,
                   .position = source.position - source.velocity * ago,
                   .velocity = jet.velocity + clamp_length(aside, 1) * jet.scatter,
                   .floor = source.floor,
                   .strength = jet.strength,
                   .seed = random.unit(),
                   .color = jet.color});
  }
}

}  // namespace switchback::desktop
