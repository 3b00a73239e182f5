#include "client/desktop/tools/tool.h"

namespace switchback::desktop {

std::unique_ptr<Tool> make_tuning_panel(const ClientOptions& /*options*/) {
  return std::make_unique<Tool>();
}

}  // namespace switchback::desktop
