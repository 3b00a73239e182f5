// How much work a frame may take.
#pragma once

#include <array>
#include <cstdint>

namespace switchback::desktop {

enum class Quality : std::uint8_t {
  kAuto,  // low on software OpenGL, and high otherwise
  kLow,
  kHigh,
};

struct FloraDetail {
  std::array<double, 3> ranges{};  // m within which trees, shrubs and rocks, and grass are drawn
  double smallest_fine = 0;        // height over distance; anything less has its coarse mesh
};

struct Detail {
  int most_pixels = 0;      // a larger picture is drawn at a fraction of its size and stretched
  int samples = 0;          // for each pixel; 0 is no multisampling
  int shadow_side = 0;      // texels
  double shadow_reach = 0;  // m from the shadow map's middle to its edge
  double terrain_tolerance = 0;  // see `TerrainTree::select`
  double smallest_piece = 0;     // radius over distance; anything less is not drawn
  double cloud_coverage = 0;     // how many times over smoke and dust may cover the picture
  FloraDetail flora;
  int dither_side = 16;      // of the Bayer matrix; a power of two
  const char* defines = "";  // for every shader
};

inline constexpr Detail kLowDetail{.most_pixels = 640 * 360,
                                   .samples = 0,
                                   .shadow_side = 512,
                                   .shadow_reach = 28,
                                   .terrain_tolerance = 0.008,
                                   .smallest_piece = 0.006,
                                   .cloud_coverage = 2,
                                   .flora = {{420, 90, 20}, 0.12}};
inline constexpr Detail kHighDetail{.most_pixels = 3840 * 2400,
                                    .samples = 4,
                                    .shadow_side = 2048,
                                    .shadow_reach = 60,
                                    .terrain_tolerance = 0.0015,
                                    .smallest_piece = 0.001,
                                    .cloud_coverage = 12,
                                    .flora = {{1500, 320, 70}, 0.02},
                                    .defines = "#define DETAIL"};

}  // namespace switchback::desktop
