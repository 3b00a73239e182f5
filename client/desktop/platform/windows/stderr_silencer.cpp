#include "client/desktop/platform/stderr_silencer.h"

namespace switchback::desktop {

// No driver writes there on Windows.
StderrSilencer::StderrSilencer() : saved_(-1) {}
StderrSilencer::~StderrSilencer() = default;

}  // namespace switchback::desktop
