#include "client/desktop/screens/replay_viewer.h"

#include "common/core/error.h"

namespace switchback::desktop {

std::unique_ptr<Screen> make_replay_viewer(const Desk& /*desk*/) {
  throw InputError("this build cannot play recordings");
}

}  // namespace switchback::desktop
