// Hovercraft and helicopters, each stretched to fit an envelope.
#pragma once

#include "client/desktop/models/body_panels.h"
#include "client/desktop/models/render_model.h"

namespace switchback::desktop {

RenderModel hovercraft_model(const Envelope& envelope);
// The envelope holds the cabin. The tail reaches past the rotor, and the skids stand `spread`
// apart.
RenderModel helicopter_model(const Envelope& envelope, double rotor_radius, Vec2 spread);

}  // namespace switchback::desktop
