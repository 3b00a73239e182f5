// The page of settings, which the start menu and the pause menu share.
#pragma once

#include <functional>
#include "client/desktop/settings/options.h"
#include "client/desktop/settings/settings.h"
#include "client/desktop/ui/form.h"

namespace switchback::desktop {

// Its rows change `settings`.
FormPage settings_page(Settings& settings, std::function<void()> edit_bindings);
// Those that take effect at once.
void apply_settings(const Settings& settings, ClientOptions& options);

}  // namespace switchback::desktop
