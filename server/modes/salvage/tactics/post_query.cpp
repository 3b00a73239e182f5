#include "server/modes/salvage/tactics/post_query.h"

#include <algorithm>
#include <functional>

namespace switchback {
namespace {

constexpr double kGrassBonus = 0.3;
constexpr double kHeldBonus = 0.25;
constexpr double kHeldWithin = 3;    // m
constexpr double kRoofHeight = 1.5;  // m
constexpr double kSafeGap = 40;      // m from a threat

// The share of the threats that cannot see it, and with none, 0.
double hidden_share(const World& world, const Post& post, const PostQuery& query) {
  const auto blind = std::ranges::count_if(query.threats, [&](const Vec3& eye) {
    return world.cast(eye, post.at + kUp * kRoofHeight).has_value();
  });
  return static_cast<double>(blind) / std::max(static_cast<double>(query.threats.size()), 1.0);
}

double rate_hiding(const World& world, const Post& post, const PostQuery& query, double nearness) {
  if (!post.in_grass && post.kind != PostKind::kHide && hidden_share(world, post, query) < 1)
    return 0;
  double gap = kSafeGap;
  for (const Vec3& eye : query.threats) gap = std::min(gap, distance(eye, post.at));
  return nearness + 0.5 * gap / kSafeGap;
}

}  // namespace

double rate(const World& world, const Post& post, const PostQuery& query) {
  const Vec2 at = post.at.xy();
  double rating = 1 - length(at - query.near) / query.range;
  const auto takes_it = [&](const Area& area) { return area.depth_at(at) > 0; };
  if (rating <= 0 || std::ranges::any_of(query.taken, takes_it)) return 0;
  if (query.selector == PostKind::kCover)
    rating = post.kind == PostKind::kCover ? rating + hidden_share(world, post, query) : 0;
  if (query.selector == PostKind::kHide) rating = rate_hiding(world, post, query, rating);
  // Other posts will do too, for the part of the file that is not yet on the climb.
  if (query.selector == PostKind::kClimb && post.kind == PostKind::kClimb) rating *= 1.5;
  if (rating == 0) return 0;
  const bool is_held = query.held && length(*query.held - at) < kHeldWithin;
  return rating + (post.in_grass ? kGrassBonus : 0) + (is_held ? kHeldBonus : 0);
}

std::vector<RatedPost> rank(const World& world, std::span<const Post> posts,
                            const PostQuery& query) {
  std::vector<RatedPost> rated;
  for (const Post& post : posts) {
    if (const double rating = rate(world, post, query); rating > 0) rated.push_back({post, rating});
  }
  std::ranges::stable_sort(rated, std::greater(), &RatedPost::rating);
  return rated;
}

}  // namespace switchback
