// The particles and skid marks that a tire makes, by its slip and the surface.
#pragma once

#include "client/desktop/effects/particles.h"
#include "common/level/level.h"
#include "common/vehicle/telemetry.h"

namespace switchback::desktop {

// Rates and opacity are those of one tire in a full slide.
struct SurfaceEffects {
  double free_slip = 0;  // the slip up to which a tire disturbs nothing
  ParticleType cloud = ParticleType::kDust;
  double cloud_rate = 0;  // 1/s
  Color cloud_color;
  double clod_rate = 0;  // 1/s
  Color clod_color;
  double mark_opacity = 0;
  Color mark_color;

  bool is_hard() const { return cloud == ParticleType::kSmoke; }
};

// Levels do not say what a surface is made of, so this goes by its grip, drag and color.
SurfaceEffects surface_effects_of(const Surface& surface);

// From 0 for a tire that grips or is in the air, to 1 for a full slide. `velocity` is the body's,
// at the contact.
double slide_intensity(const WheelTelemetry& wheel, const Vec3& velocity,
                       const SurfaceEffects& ground);
// Of the tread over the ground.
Vec3 tread_velocity(const WheelTelemetry& wheel, const Vec3& velocity);

}  // namespace switchback::desktop
