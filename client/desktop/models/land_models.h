// Tanks, motorcycles and trailers, each stretched to fit an envelope.
#pragma once

#include "client/desktop/models/body_panels.h"
#include "client/desktop/models/render_model.h"

namespace switchback::desktop {

RenderModel tank_model(const Envelope& envelope);
RenderModel motorcycle_model(const Envelope& envelope);
RenderModel trailer_model(const Envelope& envelope, const Vec3& coupler,
                          const Telemetry& telemetry);

// From the rear of the body to the ball at `hitch`.
SharedMesh tow_bar(const Envelope& envelope, const Vec3& hitch);

}  // namespace switchback::desktop
