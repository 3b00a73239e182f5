// The colors of players and of correction bands.
#pragma once

#include <array>

#include "client/desktop/scene/mesh.h"
#include "client/replica/view.h"

namespace switchback::desktop {

// The same on every client.
constexpr Color player_color(VehicleId id) {
  constexpr auto kPaints = std::to_array<Color>({{28, 160, 168},
                                                 {218, 48, 42},
                                                 {242, 122, 28},
                                                 {232, 232, 226},
                                                 {140, 72, 196},
                                                 {244, 196, 40},
                                                 {232, 96, 150},
                                                 {36, 104, 214},
                                                 {104, 180, 232},
                                                 {196, 170, 124},
                                                 {30, 122, 72}});
  return kPaints[number_of(id) % kPaints.size()];
}

// Cyan, amber and magenta stand out from grass and asphalt, and apart for the color-blind.
constexpr Color band_color(Band band) {
  constexpr auto kColors = std::to_array<Color>({{70, 225, 255}, {255, 196, 40}, {255, 60, 170}});
  return kColors[static_cast<std::size_t>(band)];
}

}  // namespace switchback::desktop
