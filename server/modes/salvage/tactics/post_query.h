// Rates posts for a purpose. The best one wins.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/modes/salvage/tactics/posts.h"

namespace switchback {

// What a driver wants of a post.
struct PostQuery {
  PostKind selector = PostKind::kFollow;
  Vec2 near;
  double range = 30;          // m from there, at which nearness counts for nothing
  std::vector<Vec3> threats;  // their eyes
  std::vector<Area> taken;    // by others
  std::optional<Vec2> held;   // its present post, which it does not leave for a slightly better one
};

struct RatedPost {
  Post post;
  double rating = 0;
};

// 0 for a post that will not do, and otherwise up to about 2.
double rate(const World& world, const Post& post, const PostQuery& query);
// Those that will do, the best first.
std::vector<RatedPost> rank(const World& world, std::span<const Post> posts,
                            const PostQuery& query);

}  // namespace switchback
