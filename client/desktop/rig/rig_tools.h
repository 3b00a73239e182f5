// The tools that send a drive to hardware. Their arguments outlive them.
#pragma once

#include "client/desktop/tools/tool.h"

namespace switchback::desktop {

class ActionMapper;

// Force feedback for the wheel that steers, or rumble for the gamepad that does.
std::unique_ptr<Tool> make_feedback(const Preferences& preferences, ActionMapper& action_mapper);
// A datagram in Forza's "Dash" layout for each tick, while the preferences have an address.
std::unique_ptr<Tool> make_telemetry_sender(const Preferences& preferences);

}  // namespace switchback::desktop
