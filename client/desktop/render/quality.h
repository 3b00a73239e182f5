// How much work a frame may take.
#pragma once

#include <cstdint>

#include "client/desktop/vegetation/plant.h"

namespace switchback::desktop {

enum class Quality : std::uint8_t {
  kAuto,  // low on software OpenGL, and high otherwise
  kLow,
  kHigh,
};

struct QualitySettings {
  int max_pixels = 0;       // a larger picture is drawn at a fraction of its size and stretched
  int samples = 0;          // for each pixel; 0 is no multisampling
  int shadow_side = 0;      // texels
  double shadow_reach = 0;  // m from the shadow map's middle to its edge
  double terrain_tolerance = 0;  // see `TerrainTree::select`
  double min_instance_size = 0;  // radius over distance; anything less is not drawn
  double cloud_coverage = 0;     // how many times over smoke and dust may cover the picture
  VegetationDetail vegetation;
  int dither_side = 16;      // of the Bayer matrix; a power of two
  const char* defines = "";  // for every shader
};

inline constexpr QualitySettings kLowQuality{.max_pixels = 640 * 360,
                                             .samples = 0,
                                             .shadow_side = 512,
                                             .shadow_reach = 28,
                                             .terrain_tolerance = 0.008,
                                             .min_instance_size = 0.006,
                                             .cloud_coverage = 2,
                                             .vegetation = {{420, 90, 20}, 0.12}};
inline constexpr QualitySettings kHighQuality{.max_pixels = 3840 * 2400,
                                              .samples = 4,
                                              .shadow_side = 2048,
                                              .shadow_reach = 60,
                                              .terrain_tolerance = 0.0015,
                                              .min_instance_size = 0.001,
                                              .cloud_coverage = 12,
                                              .vegetation = {{1500, 320, 70}, 0.02},
                                              .defines = "#define DETAIL"};

}  // namespace switchback::desktop
