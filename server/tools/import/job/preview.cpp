#include "server/tools/import/job/preview.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/content/image/png_writer.h"
#include "common/core/box.h"
#include "common/core/scalar.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr double kLongSide = 1200;  // pixels
constexpr Vec3 kRouteColor{1, 1, 1};
constexpr Vec3 kCheckpointColor{1, 0.85, 0.1};
constexpr Vec3 kStartColor{0.95, 0.1, 0.1};
constexpr Vec3 kSpawnColor{0.1, 0.4, 1};
constexpr Vec3 kWaterColor{0.15, 0.4, 0.6};

// Level ground keeps its color.
Vec3 lit(const Vec3& color, const Vec3& normal) {
  const Vec3 to_sun = normalized(Vec3{-1, 1, 1});
  return color * (0.3 + 0.7 * std::max(dot(normal, to_sun), 0.0) / to_sun.z);
}

// Around the spawn points and all but the outermost vertices, which may be a backdrop.
Box central_bounds(const Level& level) {
  Box central;
  std::vector<Vec3> vertices = level.scenery.vertices;
  for (double Vec3::* axis : {&Vec3::x, &Vec3::y}) {
    for (const std::ptrdiff_t place :
         {std::ssize(vertices) / 200, std::ssize(vertices) * 199 / 200}) {
      std::ranges::nth_element(vertices, vertices.begin() + place, {}, axis);
      central = central.with(vertices.begin()[place]);
    }
  }
  for (const SpawnPoint& spawn : level.spawns)
    central = central.with(Vec3{spawn.at.x, spawn.at.y, central.min.z});
  return central;
}

// All of the terrain, unless that is a bare plane under something else.
Box view_of(const Level& level) {
  const Vec2 half = level.terrain.size() * 0.5;
  if (level.terrain.heights.size() > 4 || level.scenery.vertices.empty()) {
    return Box::around({}, {half.x, half.y, 0});
  }
  Box view;
  for (const Vec3& vertex : level.scenery.vertices) view = view.with(vertex);
  const Box central = central_bounds(level);
  if (length(central.half_size()) < length(view.half_size()) / 4) view = central;
  return view.grown(1 + 0.05 * length(view.half_size()));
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

 private:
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

void draw_ground(const Level& level, Canvas& canvas) {
  const HeightGrid& grid = level.terrain;
  const auto [lowest, highest] = std::ranges::minmax(grid.heights);
  const double relief = std::max(highest - lowest, 10.0F);
  canvas.cover(canvas.view(), [&](Vec2 at, const auto& put) {
    if (!grid.covers(at)) return;
    const double height = grid.height_at(at);
    // High ground is paler.
    const Vec3 color = mix(level.surfaces[grid.surface_at(at)].color, Vec3{0.9, 0.85, 0.7},
                           0.5 * (height - lowest) / relief);
    put(height, lit(color, grid.normal_at(at)));
    if (const auto water = level.water_height_at(at)) put(*water, kWaterColor);
  });
}

void draw_mesh(const Level& level, const Mesh& mesh, const Vec3& origin, Canvas& canvas) {
  for (const MeshTriangle& triangle : mesh.triangles) {
    const Vec3 a = origin + mesh.vertices[triangle.corners[0]];
    const Vec3 b = origin + mesh.vertices[triangle.corners[1]];
    const Vec3 c = origin + mesh.vertices[triangle.corners[2]];
    const Vec3 normal = cross(b - a, c - a);
    if (std::abs(normal.z) < 1e-12) continue;
    const Vec3 color =
        lit(level.surfaces[triangle.surface].color, normalized(normal * sign(normal.z)));
    canvas.cover(Box{}.with(a).with(b).with(c), [&](Vec2 at, const auto& put) {
      const double toward_b = cross(at - a.xy(), (c - a).xy()) / normal.z;
      const double toward_c = cross((b - a).xy(), at - a.xy()) / normal.z;
      if (std::min({toward_b, toward_c, 1 - toward_b - toward_c}) < -1e-9) return;
      put(a.z + toward_b * (b.z - a.z) + toward_c * (c.z - a.z), color);
    });
  }
}

// Over all else, and `thickness` pixels wide.
void draw_line(Vec2 from, Vec2 to, double thickness, const Vec3& color, Canvas& canvas) {
  const double radius = thickness * canvas.pixel() / 2;
  const Vec2 run = to - from;
  const Box area = Box{}.with(Vec3{from.x, from.y}).with(Vec3{to.x, to.y}).grown(radius);
  canvas.cover(area, [&](Vec2 at, const auto& put) {
    const double share = saturate(dot(at - from, run) / (dot(run, run) + 1e-12));
    if (length(at - from - run * share) <= radius) put(Box::kFar, color);
  });
}

void draw_places(const std::vector<SpawnPoint>& places, Canvas& canvas) {
  for (const SpawnPoint& place : places) {
    const Vec2 nose = direction_of(place.heading_deg) * std::max(3.0, 3 * canvas.pixel());
    draw_line(place.at, place.at, std::max(4.0, 2 / canvas.pixel()), kSpawnColor, canvas);
    draw_line(place.at, place.at + nose, 2, kSpawnColor, canvas);
  }
}

void draw_course(const Course& course, Canvas& canvas) {
  draw_places(course.grid, canvas);
  for (const Checkpoint& line : course.checkpoints) {
    const Vec2 half = direction_of(line.heading_deg + 90) * (line.width / 2);
    const bool is_start = &line == &course.checkpoints.front();
    draw_line(line.at - half, line.at + half, is_start ? 3 : 1.2,
              is_start ? kStartColor : kCheckpointColor, canvas);
  }
}

}  // namespace

std::string draw_preview(const Level& level) {
  Canvas canvas(view_of(level));
  draw_ground(level, canvas);
  draw_mesh(level, level.scenery, {}, canvas);
  for (const Mover& mover : level.movers) draw_mesh(level, mover.mesh, mover.origin, canvas);
  for (const Route& route : level.routes) {
    const std::vector<Vec2>& points = route.points;
    for (std::size_t i = route.closed ? 0 : 1; i < points.size(); ++i) {
      draw_line(points[(i + points.size() - 1) % points.size()], points[i], 1, kRouteColor, canvas);
    }
  }
  draw_places(level.spawns, canvas);
  if (level.course) draw_course(*level.course, canvas);
  return canvas.png();
}

}  // namespace switchback::importer
