// The bodies of wheeled vehicles, each stretched to fit an envelope.
#pragma once

#include "client/desktop/models/coachwork.h"

namespace switchback::desktop {

SharedMesh sedan_body(const Envelope& envelope);
SharedMesh offroader_body(const Envelope& envelope);
SharedMesh truck_body(const Envelope& envelope);

}  // namespace switchback::desktop
