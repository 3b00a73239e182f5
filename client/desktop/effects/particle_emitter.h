// Throws particles off tires, hulls, rotors and crashes, over one tick.
#pragma once

#include "client/desktop/effects/surface_effects.h"
#include "common/core/random.h"

namespace switchback::desktop {

// A point of a vehicle, where it is at the end of the tick.
struct EmissionPoint {
  Vec3 position;
  Vec3 velocity;
  double floor = 0;  // the height of the ground or water under it
};

// The air that an air cushion or a rotor blows along the ground.
struct Downwash {
  Vec3 center;          // on the ground or the water
  double radius = 0;    // m, of the ring from which it spreads
  double strength = 0;  // from 0 to 1
  bool on_water = false;
};

struct ParticleEmitter {
  Particles& particles;
  Random& random;
  double now = 0;      // s, at the end of the tick
  double elapsed = 0;  // s in the tick
  double density = 1;  // a share of the full rates, for what is far away

  // `slide` is from `slide_intensity`, and `tread` from `tread_velocity`.
  void tire(const EmissionPoint& source, const Vec3& tread, double slide,
            const SurfaceEffects& ground);
  // From something that cuts through water, toward the unit vector `outward`.
  void spray(const EmissionPoint& source, const Vec3& outward);
  // From a vehicle that moves at `velocity`.
  void downwash(const Downwash& wash, const Vec3& velocity, const SurfaceEffects& ground);
  // From metal that scrapes with a `force` between 0 and 1.
  void scrape_sparks(const EmissionPoint& source, double force);
  // `delta_v` is the change of speed, in m/s.
  void sparks(const EmissionPoint& source, double delta_v);
  // Both figures are from 0 to 1.
  void explosion(const EmissionPoint& source, double size);
  void smoke(const EmissionPoint& source, double thickness);
  void ground_impact(const EmissionPoint& source, double delta_v, const SurfaceEffects& ground);
  void splash(const EmissionPoint& source, double delta_v);

 private:
  struct EmissionParams {
    ParticleType type;
    Color color;
    Vec3 velocity;
    double scatter = 0;  // m/s
    double strength = 1;
  };

  void stream(const EmissionPoint& source, const EmissionParams& params, double rate);
  void burst(const EmissionPoint& source, const EmissionParams& params, double count,
             double over = 0);
};

}  // namespace switchback::desktop
