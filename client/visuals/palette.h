// The colors of players, of widgets and of correction bands.
#pragma once

#include <array>

#include "client/replica/view.h"
#include "client/visuals/mesh_builder.h"
#include "proto/values/driver_paint.h"
#include "proto/values/game_values.h"
#include "proto/values/hud.h"

namespace switchback {

// From 1 to kPaintCount.
constexpr Color paint_color(int paint) {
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
                                                 {30, 122, 72},
                                                 {156, 208, 52},
                                                 {122, 24, 48},
                                                 {28, 40, 104},
                                                 {112, 72, 40},
                                                 {48, 50, 56}});
  static_assert(kPaints.size() == kPaintCount);
  return kPaints[static_cast<std::size_t>(paint - 1)];
}

constexpr Color player_color(VehicleId id) { return paint_color(default_paint(id)); }

inline Color paint_of(const GameValues& values, VehicleId id) {
  const std::optional<hud::Paint> paint = values.read<hud::Paint>(of_vehicle(id));
  if (paint) return color_of(paint->color);
  const std::optional<DriverPaint> own = values.read<DriverPaint>(of_vehicle(id));
  return own ? paint_color(own->paint) : player_color(id);
}

constexpr Color widget_color(hud::Color color) {
  constexpr auto kColors = std::to_array<Color>({{255, 255, 255},
                                                 {200, 210, 224},
                                                 {255, 214, 110},
                                                 {255, 92, 80},
                                                 {255, 120, 20},
                                                 {255, 220, 50},
                                                 {90, 240, 150},
                                                 {120, 205, 255}});
  static_assert(kColors.size() == enum_names(hud::Color{}).size());
  return kColors[static_cast<std::size_t>(color)];
}

// Cyan, amber and magenta stand out from grass and asphalt, and apart for the color-blind.
constexpr Color band_color(CorrectionBand band) {
  constexpr auto kColors = std::to_array<Color>({{70, 225, 255}, {255, 196, 40}, {255, 60, 170}});
  return kColors[static_cast<std::size_t>(band)];
}

}  // namespace switchback
