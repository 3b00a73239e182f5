// Bodies that do not move themselves, each stretched to fit an envelope.
#pragma once

#include "client/desktop/models/body_panels.h"

namespace switchback::desktop {

SharedMesh crate_body(const Envelope& envelope);
SharedMesh block_body(const Envelope& envelope);
SharedMesh beam_body(const Envelope& envelope, bool spiked);
SharedMesh bale_body(const Envelope& envelope);
SharedMesh barrel_body(const Envelope& envelope);
SharedMesh cone_body(const Envelope& envelope);
// What a fixed turret stands on.
SharedMesh plinth_body(const Envelope& envelope);

}  // namespace switchback::desktop
