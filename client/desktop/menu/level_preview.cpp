#include "client/desktop/menu/level_preview.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include "common/content/load.h"
#include "common/level/level.h"

namespace switchback::desktop {
namespace {

constexpr double kPreviewDelay = 0.25;  // s, so that a mouse that passes over a row loads nothing
constexpr double kOrbitRate = 0.05;     // rad/s
// In meters. The haze hides what is farther.
constexpr double kMinPreviewRadius = 70;
constexpr double kMaxPreviewRadius = 260;

}  // namespace

std::optional<Scene> LevelPreview::build_scene(const std::string& level, double now, double aspect,
                                               double covered) {
  if (std::exchange(wanted_, level) != level) {
    wanted_since_ = now;
    if (loaded_.stamp != file_stamp(loaded_.name)) loaded_ = {};
  }
  if (loading_.valid() && loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    loaded_ = loading_.get();
  if (level.empty()) return std::nullopt;
  if (loaded_.name != level && !loading_.valid() && now - wanted_since_ > kPreviewDelay)
    loading_ = std::async(std::launch::async, load, level);
  if (loaded_.name != level || !loaded_.level) return std::nullopt;

  const Vec3 back{std::sin(kOrbitRate * now), -std::cos(kOrbitRate * now), 0};
  Vec3 eye = loaded_.middle + (back * 1.3 + kUp * 0.75) * loaded_.radius;
  eye.z = std::max(eye.z, loaded_.level->terrain.height_at(eye.xy()) + kMinPreviewRadius / 2);
  View view{.aspect = aspect};
  const double aside = covered * view.half_extent().x * distance(eye, loaded_.middle);
  view.eye = looking_at(eye, loaded_.middle + cross(back, kUp) * aside);
  return Scene{.level = loaded_.level, .time = now - wanted_since_, .view = view};
}

// It shows the course, or else the spawn points. Of a large one it shows the start.
LevelPreview::Loaded LevelPreview::load(const std::string& name) {
  Loaded loaded{.name = name, .stamp = file_stamp(name)};
  try {
    loaded.level = std::make_shared<const Level>(load_level(name));
  } catch (const std::exception& error) {
    loaded.error = error.what();
    return loaded;
  }
  const Level& level = *loaded.level;
  std::vector<Vec2> points;
  for (const SpawnPoint& spawn : level.spawns) points.push_back(spawn.at);
  if (level.course) points = level.find_route(level.course->route)->points;
  if (points.empty()) points.emplace_back();
  Vec2 low = points.front();
  Vec2 high = low;
  for (const Vec2 point : points) {
    if (length(point - points.front()) > 3 * kMaxPreviewRadius) continue;
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  const Vec2 middle = (low + high) * 0.5;
  loaded.middle = {middle.x, middle.y, level.terrain.height_at(middle)};
  loaded.radius = std::clamp(length(high - low) / 2, kMinPreviewRadius, kMaxPreviewRadius);
  return loaded;
}

}  // namespace switchback::desktop
