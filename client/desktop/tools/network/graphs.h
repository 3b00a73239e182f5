// The graphs of the network view.
#pragma once

#include "client/desktop/tools/network/network_history.h"

namespace switchback::desktop::network {

// Across the present window.
void draw_graphs(const NetworkHistory& history);

}  // namespace switchback::desktop::network
