#include "client/desktop/tools/tool.h"

namespace switchback::desktop {

std::unique_ptr<Tool> make_physics_view(const ClientOptions& /*options*/) {
  return std::make_unique<Tool>();
}

}  // namespace switchback::desktop
