// What the menu shows to the right of its rows, over the backdrop.
#pragma once

#include <string>

#include "common/net/query/status.h"

namespace switchback::desktop {

// Nothing unless it is a shipped one.
void draw_vehicle_card(const std::string& vehicle);
void draw_server_card(const ServerStatus& status, const std::string& mode_title);
// Why settings are not being kept.
void draw_error_card(const std::string& error_text);

}  // namespace switchback::desktop
