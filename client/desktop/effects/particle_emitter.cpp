#include "client/desktop/effects/particle_emitter.h"

namespace switchback::desktop {
namespace {

// In m/s.
constexpr double kMinSpraySpeed = 1.5;
constexpr double kFullSpraySpeed = 11;
constexpr double kMinDeltaV = 0.5;
constexpr double kFullDeltaV = 8;
constexpr double kMaxThrowSpeed = 9;

constexpr Color kFoam{240, 250, 255};
constexpr Color kRoadDust{206, 200, 188};
constexpr Color kEmber{255, 176, 48};

double share_between(double value, double min, double full) {
  return saturate((value - min) / (full - min));
}

}  // namespace

void ParticleEmitter::tire(const EmissionPoint& source, const Vec3& tread, double slide,
                           const SurfaceEffects& ground) {
  if (slide <= 0) return;
  const Vec3 thrown = clamp_length(tread, kMaxThrowSpeed);
  // A cloud is drawn along in the vehicle's wake.
  const Vec3 drift = source.velocity * 0.6 + thrown * 0.15 + kUp * 0.9;
  stream(source, {ground.cloud, ground.cloud_color, drift, 0.9, slide},
         ground.cloud_rate * std::sqrt(slide));
  const Vec3 fling = source.velocity * 0.5 + thrown * 0.5 + kUp * (2 + 2 * slide);
  stream(source, {ParticleType::kClod, ground.clod_color, fling, 1.6}, ground.clod_rate * slide);
}

void ParticleEmitter::spray(const EmissionPoint& source, const Vec3& outward) {
  const double force = share_between(length(source.velocity), kMinSpraySpeed, kFullSpraySpeed);
  if (force <= 0) return;
  const Vec3 carried{0.55 * source.velocity.x, 0.55 * source.velocity.y, 0};
  const Vec3 thrown = (outward * 3.2 + kUp * 3.4) * mix(0.4, 1, force);
  stream(source, {ParticleType::kMist, kFoam, carried + thrown * 0.7, 0.6, force},
         36 * std::sqrt(force));
  stream(source, {ParticleType::kDrop, kFoam, carried + thrown, 1.3}, 60 * force);
}

void ParticleEmitter::downwash(const Downwash& wash, const Vec3& velocity,
                               const SurfaceEffects& ground) {
  constexpr int kJets = 8;
  constexpr double kRate = 55;                            // 1/s, for each meter of radius
  const bool swept = ground.is_hard() && !wash.on_water;  // there is little to lift
  EmissionParams params{.type = wash.on_water ? ParticleType::kMist : ParticleType::kDust,
                        .color = swept ? kRoadDust : ground.cloud_color,
                        .scatter = 1,
                        .strength = wash.strength * (swept ? 0.15 : 0.8)};
  if (wash.on_water) params.color = kFoam;
  const Vec3 carried{velocity.x, velocity.y, 0};
  for (int each = 0; each < kJets; ++each) {
    const double angle = 2 * kPi * (each + random.unit()) / kJets;
    const Vec3 outward{std::cos(angle), std::sin(angle), 0};
    params.velocity =
        carried * 0.5 + outward * (2 + 9 * wash.strength) + kUp * (wash.on_water ? 2 : 0.3);
    stream({wash.center + outward * wash.radius + kUp * 0.3, carried, wash.center.z}, params,
           kRate * wash.radius / kJets * std::sqrt(wash.strength) * (swept ? 0.4 : 1));
  }
}

void ParticleEmitter::scrape_sparks(const EmissionPoint& source, double force) {
  stream(source, {ParticleType::kSpark, kEmber, source.velocity * 0.55 + kUp * 1.8, 2.2},
         110 * force);
}

void ParticleEmitter::sparks(const EmissionPoint& source, double delta_v) {
  const double force = share_between(delta_v, kMinDeltaV, kFullDeltaV);
  if (force <= 0) return;
  const Vec3 carried = source.velocity * 0.8 + kUp * 3;
  burst(source, {ParticleType::kSpark, kEmber, carried, mix(3.5, 7, force)}, mix(30, 130, force));
  burst(source, {ParticleType::kSmoke, {200, 200, 204}, carried * 0.4, 1.5, force}, 4);
}

void ParticleEmitter::explosion(const EmissionPoint& source, double size) {
  const Vec3 carried = source.velocity * 0.6 + kUp * mix(1, 3, size);
  burst(source, {ParticleType::kSpark, kEmber, carried, mix(3, 9, size)}, mix(10, 120, size));
  burst(source,
        {ParticleType::kSmoke, {90, 88, 86}, carried * 0.5, mix(0.5, 3, size), mix(0.2, 1, size)},
        mix(1, 14, size));
}

void ParticleEmitter::smoke(const EmissionPoint& source, double thickness) {
  const auto gray = static_cast<std::uint8_t>(mix(200, 60, thickness));
  stream(source,
         {ParticleType::kSmoke,
          {gray, gray, gray},
          source.velocity * 0.5 + kUp * 2,
          0.5,
          mix(0.25, 0.6, thickness)},
         9);
}

void ParticleEmitter::ground_impact(const EmissionPoint& source, double delta_v,
                                    const SurfaceEffects& ground) {
  const double force = share_between(delta_v, kMinDeltaV, kFullDeltaV);
  if (force <= 0) return;
  const Vec3 carried = source.velocity * 0.4 + kUp;
  burst(source, {ground.cloud, ground.cloud_color, carried, 2.5, force}, mix(4, 14, force));
  burst(source, {ParticleType::kClod, ground.clod_color, carried + kUp * 2, 3},
        ground.clod_rate * force * 0.5);
}

void ParticleEmitter::splash(const EmissionPoint& source, double delta_v) {
  const double force = share_between(delta_v, kMinDeltaV, kFullDeltaV);
  const Vec3 carried = source.velocity * 0.4 + kUp * mix(2, 5, force);
  burst(source, {ParticleType::kMist, kFoam, carried, 5, force}, 30 * force);
  burst(source, {ParticleType::kDrop, kFoam, carried, 4.5}, 120 * force);
}

void ParticleEmitter::stream(const EmissionPoint& source, const EmissionParams& params,
                             double rate) {
  burst(source, params, rate * elapsed * density, elapsed);
}

// They set out from along the source's path of the last `over` seconds, and so leave no gaps.
void ParticleEmitter::burst(const EmissionPoint& source, const EmissionParams& params, double count,
                            double over) {
  // Rounding by chance keeps the mean, however short a tick is.
  for (auto left = static_cast<int>(std::floor(count + random.unit())); left > 0; --left) {
    const double ago = over * random.unit();
    const Vec3 aside{random.between(-1, 1), random.between(-1, 1), random.between(-0.6, 0.8)};
    particles.add({.type = params.type,
                   .birth_time = now - ago,
                   .position = source.position - source.velocity * ago,
                   .velocity = params.velocity + clamp_length(aside, 1) * params.scatter,
                   .floor = source.floor,
                   .strength = params.strength,
                   .seed = random.unit(),
                   .color = params.color});
  }
}

}  // namespace switchback::desktop
