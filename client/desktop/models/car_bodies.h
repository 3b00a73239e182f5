// The bodies of wheeled vehicles, each stretched to fit an envelope.
#pragma once

#include "client/desktop/models/body_panels.h"

namespace switchback::desktop {

SharedMesh sedan_body(const Envelope& envelope);
SharedMesh offroader_body(const Envelope& envelope);
SharedMesh truck_body(const Envelope& envelope, bool flat_bed);
// A sedan with no glass and no roof, but a roll cage.
SharedMesh stripped_body(const Envelope& envelope, bool ram_bar);

}  // namespace switchback::desktop
