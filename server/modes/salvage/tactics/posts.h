// A post is a place for an AI driver to stand. The level sets some, and more come from a
// navigation mesh.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "common/ai/navigation/nav_mesh.h"
#include "common/sim/world.h"
#include "server/modes/salvage/salvage_plan.h"

namespace switchback {

struct Post {
  Vec3 at;  // on the ground
  PostKind kind = PostKind::kFollow;
  bool in_grass = false;
};

// The posts of one class of vehicle. They are made square by square, as they are asked for and
// as the budget for planning allows.
class PostMap {
 public:
  // Both outlive it.
  PostMap(const World& world, NavMesh& mesh);

  NavMesh& mesh() const { return mesh_; }
  const std::vector<Post>& level_posts() const { return level_posts_; }
  // Returns whether all around a point have been made. If not, ask again in a later tick.
  bool prepare(Vec2 at, double radius);
  // It prepares too, and leaves out any that have yet to be made.
  std::vector<Post> near(Vec2 at, double radius);
  // Whether the ground is steep there, with little room across the slope, or the level says so.
  bool is_climb(const Vec3& at);

 private:
  using Square = std::pair<int, int>;

  std::vector<Square> squares_around(Vec2 at, double radius) const;
  // Returns whether its posts are there.
  bool generate(const Square& square);
  PostKind kind_at(const Vec3& at);

  const World& world_;
  NavMesh& mesh_;
  std::vector<Post> level_posts_;
  std::map<Square, std::vector<Post>> squares_;
};

}  // namespace switchback
