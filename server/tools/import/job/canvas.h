// A preview's picture, which looks down on things and shows the highest at each pixel.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/content/image/png_writer.h"
#include "common/core/box.h"
#include "common/core/scalar.h"

namespace switchback::importer {

// Lit from the top left, on whichever side is seen. A level face keeps its color.
inline Vec3 lit(const Vec3& color, const Vec3& normal) {
  const Vec3 to_sun = normalized(Vec3{-1, 1, 1});
  const double facing = dot(normalized(normal * sign(normal.z)), to_sun);
  return color * (0.3 + 0.7 * std::max(facing, 0.0) / to_sun.z);
}

class Canvas {
 public:
  explicit Canvas(const Box& view)
      : corner_{view.min.x, view.max.y},
        pixel_(2 * std::max(view.half_size().x, view.half_size().y) / kLongSide),
        width_(std::max(1, static_cast<int>(std::lround(2 * view.half_size().x / pixel_)))),
        height_(std::max(1, static_cast<int>(std::lround(2 * view.half_size().y / pixel_)))),
        view_(view),
        colors_(3 * index(0, height_)),
        tops_(index(0, height_), Box{}.max.z) {}

  const Box& view() const { return view_; }
  double pixel() const { return pixel_; }  // meters
  std::string png() const { return encode_rgb_png(width_, colors_); }

  // Calls `visit(at, put)` for the middle of each pixel near `area`. `put(height, color)` shows the
  // color, unless something higher is there.
  template <class Visit>
  void cover(const Box& area, const Visit& visit) {
    const auto within = [&](double meters, int count) {
      return static_cast<int>(std::clamp(meters / pixel_, 0.0, count - 1.0));
    };
    const int last_row = within(corner_.y - area.min.y, height_);
    const int last_column = within(area.max.x - corner_.x, width_);
    for (int row = within(corner_.y - area.max.y, height_); row <= last_row; ++row) {
      for (int column = within(area.min.x - corner_.x, width_); column <= last_column; ++column) {
        visit(corner_ + Vec2{column + 0.5, -row - 0.5} * pixel_,
              [&](double height, const Vec3& color) { put(index(column, row), height, color); });
      }
    }
  }

  // `color_at` gets the weights of the three corners.
  template <class ColorAt>
  void fill(const std::array<Vec3, 3>& corners, const ColorAt& color_at) {
    const Vec3& a = corners[0];
    const Vec3 to_b = corners[1] - a;
    const Vec3 to_c = corners[2] - a;
    const double area = cross(to_b.xy(), to_c.xy());
    if (std::abs(area) < 1e-12) return;
    cover(Box{a, a}.with(corners[1]).with(corners[2]), [&](Vec2 at, const auto& put) {
      const double b = cross(at - a.xy(), to_c.xy()) / area;
      const double c = cross(to_b.xy(), at - a.xy()) / area;
      if (std::min({b, c, 1 - b - c}) >= -1e-9)
        put(a.z + b * to_b.z + c * to_c.z, color_at(Vec3{1 - b - c, b, c}));
    });
  }

  // Over all else, and `thickness` pixels wide.
  void line(Vec2 from, Vec2 to, double thickness, const Vec3& color) {
    const double radius = thickness * pixel() / 2;
    const Vec2 run = to - from;
    const Box area = Box{}.with(Vec3{from.x, from.y}).with(Vec3{to.x, to.y}).grown(radius);
    cover(area, [&](Vec2 at, const auto& put) {
      const double share = saturate(dot(at - from, run) / (dot(run, run) + 1e-12));
      if (length(at - from - run * share) <= radius) put(Box::kFar, color);
    });
  }

 private:
  static constexpr double kLongSide = 1200;  // pixels

  std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(width_) +
           static_cast<std::size_t>(column);
  }

  void put(std::size_t at, double height, const Vec3& color) {
    if (height < tops_[at]) return;
    tops_[at] = height;
    at *= 3;
    for (const double part : {color.x, color.y, color.z}) {
      colors_[at++] = static_cast<std::uint8_t>(std::lround(255 * saturate(part)));
    }
  }

  Vec2 corner_;  // northwest
  double pixel_;
  int width_;
  int height_;
  Box view_;
  std::vector<std::uint8_t> colors_;
  std::vector<double> tops_;
};

}  // namespace switchback::importer
