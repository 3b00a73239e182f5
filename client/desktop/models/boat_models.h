// Motorboats and barges. An envelope reaches from the keel to the deck.
#pragma once

#include "client/desktop/models/body_panels.h"
#include "client/desktop/models/render_model.h"

namespace switchback::desktop {

RenderModel motorboat_model(const Envelope& envelope);
// Its deck is clear but for a wheelhouse around `helm`, the driver's eye.
RenderModel barge_model(const Envelope& envelope, const Vec3& helm);

}  // namespace switchback::desktop
