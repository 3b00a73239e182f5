// Throws particles off tires, hulls, rotors and crashes, over one tick.
#pragma once

#include "client/desktop/effects/downwash.h"
#include "client/desktop/effects/footing.h"
#include "common/core/random.h"

namespace switchback::desktop {

// A point of a vehicle, where it is at the end of the tick.
struct Source {
  Vec3 position;
  Vec3 velocity;
  double floor = 0;
};

struct Emitter {
  Particles& particles;
  Random& random;
  double now = 0;      // s, at the end of the tick
  double elapsed = 0;  // s in the tick
  double density = 1;  // a share of the full rates, for what is far away

  // `slide` is from `slide_of`, and `tread` from `tread_velocity`.
  void tire(const Source& source, const Vec3& tread, double slide, const Footing& footing);
  // From something that cuts through water, toward the unit vector `outward`.
  void spray(const Source& source, const Vec3& outward);
  // From a vehicle that moves at `velocity`.
  void blow(const Downwash& wash, const Vec3& velocity, const Footing& footing);
  // From metal that scrapes with a `force` between 0 and 1.
  void grind(const Source& source, double force);
  // `jolt` is the change of speed, in m/s.
  void sparks(const Source& source, double jolt);
  // Both figures are from 0 to 1.
  void blast(const Source& source, double size);
  void smoke(const Source& source, double thickness);
  void thud(const Source& source, double jolt, const Footing& footing);
  void splash(const Source& source, double jolt);

 private:
  struct Jet {
    Matter matter;
    Color color;
    Vec3 velocity;
    double scatter = 0;  // m/s
    double strength = 1;
  };

  void stream(const Source& source, const Jet& jet, double rate);
  void burst(const Source& source, const Jet& jet, double count, double over);
};

}  // namespace switchback::desktop
