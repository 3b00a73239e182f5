#include "server/modes/salvage/tactics/posts.h"

#include <algorithm>
#include <cmath>

#include "common/ai/planar_geometry.h"
#include "common/core/value_fields.h"

namespace switchback {

// Meters.
constexpr double kPostSpacing = 6;
constexpr double kSquareSide = 24;
constexpr double kWallReach = 5;
constexpr double kWallHeight = 1.5;
constexpr double kClimbRoom = 6;  // to each side
constexpr double kLevelClimbReach = 10;
constexpr double kDeepInGrass = 2;

constexpr double kClimbGrade = 0.18;
constexpr std::size_t kMaxSquares = 4096;
constexpr int kSquareEffort = 600;  // see PlanningBudget

PostMap::PostMap(const World& world, NavMesh& mesh) : world_(world), mesh_(mesh) {
  const Level& level = world.level();
  std::vector<LevelPost> posts;
  fill_from(level.mode_tables[SalvagePlan::kName]["post"], posts, kLevelPostsRule);
  for (const LevelPost& post : posts) {
    level_posts_.push_back({{post.at.x, post.at.y, world.ground_height(post.at).value_or(0)},
                            post.kind,
                            level.grass_depth_at(post.at) > 0});
  }
}

std::vector<PostMap::Square> PostMap::squares_around(Vec2 at, double radius) const {
  std::vector<Square> squares;
  if (!world_.level().terrain.covers(at)) return squares;
  const auto count = [](double meters) {
    return static_cast<int>(std::floor(meters / kSquareSide));
  };
  for (int north = count(at.y - radius); north <= count(at.y + radius); ++north) {
    for (int east = count(at.x - radius); east <= count(at.x + radius); ++east)
      squares.emplace_back(east, north);
  }
  return squares;
}

bool PostMap::prepare(Vec2 at, double radius) {
  if (squares_.size() >= kMaxSquares) squares_.clear();
  bool all = true;
  for (const Square& square : squares_around(at, radius)) all = generate(square) && all;
  return all;
}

std::vector<Post> PostMap::near(Vec2 at, double radius) {
  prepare(at, radius);
  std::vector<Post> found;
  const auto gather = [&](const std::vector<Post>& posts) {
    std::ranges::copy_if(posts, std::back_inserter(found),
                         [&](const Post& post) { return length(post.at.xy() - at) <= radius; });
  };
  gather(level_posts_);
  for (const Square& square : squares_around(at, radius)) {
    if (const auto known = squares_.find(square); known != squares_.end()) gather(known->second);
  }
  return found;
}

bool PostMap::is_climb(const Vec3& at) {
  const auto marks_it = [&](const Post& post) {
    return post.kind == PostKind::kClimb && distance(post.at, at) < kLevelClimbReach;
  };
  if (std::ranges::any_of(level_posts_, marks_it)) return true;
  // Beyond an edge the ground is at another level, so each way counts by its gentler side.
  const auto grade_toward = [&](Vec2 way) {
    const auto rise = [&](double step) {
      return (mesh_.grounded(at + Vec3{way.x, way.y, 0} * step).z - at.z) / step;
    };
    return std::min(rise(1), rise(-1), [](double a, double b) { return a * a < b * b; });
  };
  const Vec2 uphill{grade_toward({1, 0}), grade_toward({0, 1})};
  if (length(uphill) < kClimbGrade) return false;
  const std::optional<Vec3> on_mesh = mesh_.nearest_point(at, kPostSpacing / 2);
  const Vec2 across = left_of(unit(uphill)) * kClimbRoom;
  const auto has_room = [&](Vec2 side) {
    const Vec3 end = at + Vec3{side.x, side.y, 0};
    return std::abs(mesh_.grounded(end).z - at.z) < kClimbRoom / 2 &&
           mesh_.is_clear(*on_mesh, end.xy());
  };
  return on_mesh && !has_room(across) && !has_room(across * -1);
}

bool PostMap::generate(const Square& square) {
  if (squares_.contains(square)) return true;
  // A post may move off its place, `is_climb` looks beside it, and `is_clear` beyond that.
  const double reach = kSquareSide / 2 + kPostSpacing + kClimbRoom + mesh_.geometry().tile_size / 4;
  const Vec2 center = Vec2{square.first + 0.5, square.second + 0.5} * kSquareSide;
  if (!mesh_.request_around(center, reach) || mesh_.budget().left() <= 0) return false;
  mesh_.count_effort(kSquareEffort);
  std::vector<Post>& posts = squares_[square];
  constexpr int kRows = static_cast<int>(kSquareSide / kPostSpacing);
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kRows; ++column) {
      const Vec2 at = Vec2{1.0 * square.first, 1.0 * square.second} * kSquareSide +
                      Vec2{column + 0.5, row + 0.5} * kPostSpacing;
      const std::optional<double> height = world_.ground_height(at);
      const std::optional<Vec3> place =
          height ? mesh_.nearest_point({at.x, at.y, *height}, kPostSpacing / 2) : std::nullopt;
      if (!place) continue;
      const bool in_grass = world_.level().grass_depth_at(place->xy()) > kDeepInGrass;
      const PostKind kind = kind_at(*place);
      posts.push_back(
          {*place, kind == PostKind::kFollow && in_grass ? PostKind::kHide : kind, in_grass});
    }
  }
  return true;
}

PostKind PostMap::kind_at(const Vec3& at) {
  if (is_climb(at)) return PostKind::kClimb;
  const Vec3 waist = at + kUp * kWallHeight;
  for (int eighth = 0; eighth < 8; ++eighth) {
    const Vec2 way = turned({kWallReach, 0}, eighth * kPi / 4);
    if (world_.cast(waist, waist + Vec3{way.x, way.y, 0})) return PostKind::kCover;
  }
  return PostKind::kFollow;
}

}  // namespace switchback
