// The graphs of the network view.
#pragma once

#include "client/desktop/tools/network/history.h"

namespace switchback::desktop::network {

// Across the present window.
void draw_graphs(const History& history);

}  // namespace switchback::desktop::network
