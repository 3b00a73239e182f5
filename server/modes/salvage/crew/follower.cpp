#include "server/modes/salvage/crew/follower.h"

#include <algorithm>

#include "common/ai/planar_geometry.h"
#include "common/core/assert.h"
#include "server/modes/salvage/tactics/sight.h"

namespace switchback {
namespace {

// Meters.
constexpr double kTrailStep = 1;
constexpr double kTrailJump = 20;
constexpr double kCoverReach = 10;  // from a cover post
constexpr double kCoverRange = kCoverReach + StanceTracker::kCoverCommitment;
constexpr double kPostRange = 30;
constexpr double kRowSpacing = 8;
constexpr double kRingSpacing = 8;
constexpr double kForwardProjection = 10;
constexpr double kAtPost = 3;
constexpr double kMinProjection = 6;
constexpr double kHeedThreatsWithin = 150;
// Seconds.
constexpr double kChooseEvery = 0.5;
constexpr double kAnticipation = 2.5;  // a driver plans to stop, so its goal is this far ahead
constexpr double kProjectionTime = 2;
constexpr double kStayOutFor = 10;

constexpr std::size_t kLongestTrail = 300;
constexpr double kSlotBearing = radians(140);
constexpr double kCatchUpRate = 0.4;  // m/s for each meter

// From a vehicle to its projected position. Even a slow one needs a while to be made room for.
Vec3 projection_of(const VehicleState& vehicle) {
  const double speed = length(vehicle.body.velocity);
  return vehicle.body.velocity *
         (speed < 1 ? 0 : std::max(kProjectionTime, kMinProjection / speed));
}

Vec2 nose_of(const VehicleState& vehicle) {
  return unit(rotate(vehicle.body.orientation, kForward).xy());
}

// The places beside and behind the player, from `radius` outward, that pass the line checks.
std::vector<Post> follow_posts_around(NavMesh& mesh, const Vec3& player, Vec2 forward,
                                      double radius) {
  std::vector<Post> posts;
  for (const int ring : {0, 1, 2}) {
    for (const double bearing_deg : {100, 125, 150, 180, 210, 235, 260}) {
      const Vec2 at =
          player.xy() + turned(forward, radians(bearing_deg)) * (radius + ring * kRingSpacing);
      if (!passes_line_checks(mesh, player, forward, at)) continue;
      posts.push_back({mesh.grounded({at.x, at.y, player.z}), PostKind::kFollow,
                       mesh.geometry().level.grass_depth_at(at) > 0});
    }
  }
  return posts;
}

}  // namespace

bool passes_line_checks(NavMesh& mesh, const Vec3& player, Vec2 forward, Vec2 place) {
  const auto on_ground = [&](Vec2 at) { return mesh.grounded({at.x, at.y, player.z}); };
  const Vec2 projection = place + forward * kForwardProjection;
  return mesh.is_clear(player, place) && mesh.is_clear(on_ground(place), projection) &&
         mesh.is_clear(on_ground(projection), player.xy());
}

void Follower::watch(const VehicleState& own, const TeammateOrders& orders) {
  SB_ASSERT(orders.captain != nullptr);
  const VehicleState& captain = *orders.captain;
  const Vec2 at = place_of(captain);
  const double moved = trail_.empty() ? 0 : length(at - trail_.front());
  if (std::exchange(captain_, captain.id) != captain.id || moved > kTrailJump) {
    trail_.clear();
    stance_ = {};
  }
  if (trail_.empty() || moved >= kTrailStep) {
    trail_.push_front(at);
    if (trail_.size() > kLongestTrail) trail_.pop_back();
    has_observed_ = false;
  }
  PostMap& post_map = map_->posts_for(own);
  if (has_observed_ || !post_map.prepare(at, kCoverRange)) return;
  has_observed_ = true;
  stance_.observe(at, post_map.is_climb(map_->ground_under(captain)), cover_depth(post_map, at));
}

double Follower::cover_depth(PostMap& post_map, Vec2 at) const {
  double depth = map_->world().level().grass_depth_at(at);
  for (const Post& post : post_map.near(at, kCoverRange)) {
    const bool shelters =
        post.kind == PostKind::kCover || (post.kind == PostKind::kHide && !post.in_grass);
    if (shelters) depth = std::max(depth, kCoverReach - length(post.at.xy() - at));
  }
  return depth;
}

Vec2 Follower::back_along_trail(double meters) const {
  for (std::size_t i = 1; i < trail_.size(); ++i) {
    meters -= length(trail_[i] - trail_[i - 1]);
    if (meters <= 0) return trail_[i];
  }
  return trail_.back();
}

// Its post is the rectangle that it stands in, grown by the captain's size.
bool Follower::make_room(const VehicleState& own, const VehicleState* player) {
  if (player == nullptr || vacated_for_ > 0 || length(own.body.velocity) > 1) return false;
  const Vec3 projection = projection_of(*player);
  const Box post = map_->world().spec(own.model).chassis.grown(map_->radius_of(*player));
  const auto enters = [&](double share) {
    const Vec3 projected = own.body.frame().to_local(player->body.position + projection * share);
    return post.contains({projected, projected});
  };
  if (projection == Vec3{} || !(enters(0.5) || enters(1))) return false;
  vacated_ = {place_of(own), map_->radius_of(own) + map_->radius_of(*player) + kAtPost};
  way_out_ = vacated_.center + unit(vacated_.center - place_of(*player)) * vacated_.radius;
  vacated_for_ = kStayOutFor;
  until_choice_ = 0;
  return true;
}

void Follower::choose(const VehicleState& own, const TeammateOrders& orders) {
  const World& world = map_->world();
  const VehicleState& captain = *orders.captain;
  PostMap& post_map = map_->posts_for(own);
  const Vec2 at = place_of(captain);
  const double touching = map_->radius_of(own) + map_->radius_of(captain);
  const double room = touching + gap_;
  PostQuery query{.near = at, .range = kPostRange + room, .taken = orders.taken};
  for (Area& area : query.taken) area.radius += map_->radius_of(own);
  for (const double share : {0.0, 0.5, 1.0, 1.5}) {
    query.taken.push_back({at + projection_of(captain).xy() * share, touching + 2});
  }
  if (vacated_for_ > 0) {
    query.taken.push_back(vacated_);
    query.near = way_out_;
  }
  for (const Threat& threat : orders.threats) {
    if (length(place_of(*world.find(threat.patrol)) - at) < kHeedThreatsWithin)
      query.threats.push_back(eye_of(world, *world.find(threat.patrol)));
  }
  if (!posts_.empty()) query.held = posts_.front().post.at.xy();
  posts_.clear();
  const auto select = [&](PostKind selector, const std::vector<Post>& posts) {
    query.selector = selector;
    posts_ = rank(world, posts, query);
  };

  const Vec2 in_file = back_along_trail((room + 2) * static_cast<double>(orders.rank + 1));
  if (stance() == Stance::kClimb) {
    query.near = in_file;
    query.range = room;
    select(PostKind::kClimb, post_map.near(query.near, query.range));
  } else if (stance() == Stance::kCover) {
    const bool in_grass = world.level().grass_depth_at(at) > -StanceTracker::kCoverCommitment;
    const std::vector<Post> near = post_map.near(at, query.range);
    if (!in_grass) select(PostKind::kCover, near);
    if (posts_.empty()) select(PostKind::kHide, near);
  }
  const bool fans_out = posts_.empty() && stance() != Stance::kClimb;
  if (fans_out) {
    const std::size_t row = orders.rank / 2;
    const double radius = room + kRowSpacing * static_cast<double>(row);
    const Vec2 nose = nose_of(captain);
    if (vacated_for_ <= 0)
      query.near = at + turned(nose, orders.rank % 2 == 0 ? kSlotBearing : -kSlotBearing) * radius;
    const Vec3 foot = map_->ground_under(captain);
    std::vector<Post> places = follow_posts_around(post_map.mesh(), foot, nose, radius);
    std::ranges::copy_if(post_map.level_posts(), std::back_inserter(places), [&](const Post& post) {
      return post.kind == PostKind::kFollow && length(post.at.xy() - query.near) < query.range &&
             passes_line_checks(post_map.mesh(), foot, nose, post.at.xy());
    });
    select(PostKind::kFollow, places);
  }
  goal_ = posts_.empty() ? post_map.mesh().grounded({in_file.x, in_file.y, captain.body.position.z})
                         : posts_.front().post.at;
  if (!fans_out || posts_.empty()) return;
  const Vec3 ahead = goal_ + captain.body.velocity * kAnticipation;
  if (post_map.mesh().is_clear(goal_, ahead.xy())) goal_ = post_map.mesh().grounded(ahead);
}

Input Follower::drive(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
                      std::optional<RadioLine>& radio_line) {
  SB_ASSERT(orders.captain != nullptr);
  const VehicleState& captain = *orders.captain;
  const double step = map_->world().tick_seconds();
  vacated_for_ -= step;
  until_choice_ -= step;
  bool yields = make_room(own, &captain);
  for (const VehicleId player : orders.players)
    yields = yields || make_room(own, map_->world().find(player));
  if (yields) radio_line = RadioLine::kMakingRoom;
  if (until_choice_ <= 0 && map_->posts_for(own).prepare(place_of(captain), kPostRange + gap_)) {
    until_choice_ = kChooseEvery;
    choose(own, orders);
    has_chosen_ = true;
  }
  if (!has_chosen_) return driver.stand(own);
  const Vec2 post = posts_.empty() ? goal_.xy() : posts_.front().post.at.xy();
  const double pace = length(captain.body.velocity);
  const Vec2 way = post - place_of(own);
  // Under way it keeps abreast of its post, and otherwise it only has to get there.
  const double behind = pace > 2 && length(way) < kPostRange
                            ? dot(way, unit(captain.body.velocity.xy()))
                            : length(way) + kAtPost;
  return driver.go(own, {.at = goal_.xy(), .height = goal_.z, .within = kAtPost},
                   pace + kCatchUpRate * behind);
}

}  // namespace switchback
