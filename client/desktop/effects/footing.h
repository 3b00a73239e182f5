// What a tire throws up and leaves behind, by its slip and the surface.
#pragma once

#include "client/desktop/effects/particles.h"
#include "common/level/level.h"
#include "common/vehicle/telemetry.h"

namespace switchback::desktop {

// Rates and opacity are those of one tire in a full slide.
struct Footing {
  double free_slip = 0;  // the slip up to which a tire disturbs nothing
  Matter cloud = Matter::kDust;
  double cloud_rate = 0;  // 1/s
  Color cloud_color;
  double clod_rate = 0;  // 1/s
  Color clod_color;
  double mark_opacity = 0;
  Color mark_color;

  bool is_hard() const { return cloud == Matter::kSmoke; }
};

// Levels do not say what a surface is made of, so this goes by its grip, drag and color.
Footing footing_of(const Surface& surface);

// From 0 for a tire that grips or is in the air, to 1 for a full slide. `velocity` is the body's,
// at the contact.
double slide_of(const WheelTelemetry& wheel, const Vec3& velocity, const Footing& footing);
// Of the tread over the ground.
Vec3 tread_velocity(const WheelTelemetry& wheel, const Vec3& velocity);

}  // namespace switchback::desktop
