#include "client/desktop/crew/crew.h"

#include <algorithm>

#include "client/desktop/models/body.h"
#include "client/desktop/models/make_model.h"
#include "client/desktop/models/materials.h"
#include "client/desktop/scene/palette.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr double kFlinchSpeed = 2.5;  // m/s
constexpr Vec3 kThrow{0, 1.5, 4.5};   // m/s, in the vehicle's frame and toward the driver's side
constexpr double kHearingRange = 60;  // m
constexpr double kBytesASecond = 14;
constexpr double kLongestSpeech = 6;  // s
constexpr Color kVisor{24, 28, 36};
constexpr Color kTrousers{44, 46, 52};

const SharedMesh& unit_ball() {
  static const SharedMesh ball = [] {
    MeshBuilder mesh;
    mesh.ball({}, 0.5, materials::kMattePaint);
    return finished(mesh);
  }();
  return ball;
}

bool has_driver(const ShownTick& shown, const VehicleState& state, const VehicleParams& params) {
  const std::vector<SeatParams> seats = seats_of(params);
  const bool has_seat = std::ranges::count(seats, SeatRole::kDriver, &SeatParams::role) > 0;
  return (has_seat && state.rail) ||
         std::ranges::any_of(shown.players, [&](const PlayerView& player) {
           return player.vehicle == state.id && player.seat < seats.size() &&
                  seats[player.seat].role == SeatRole::kDriver;
         });
}

}  // namespace

void Crew::advance(const ShownTick& shown, const Vec3& focus) {
  const World& world = *shown.world;
  for (const ShownVehicle& vehicle : shown.vehicles) {
    const VehicleState& state = vehicle.state;
    const VehicleParams& params = world.params(state.model);
    if (!shows_its_driver(params) || distance(state.body.position, focus) > kRange) continue;
    auto member = members_.find(state.id);
    const bool continues = member != members_.end() && member->second.model == state.model &&
                           member->second.respawns == state.respawns &&
                           (state.is_wrecked() || !member->second.body.is_thrown());
    const bool stays = continues && (member->second.is_traffic || member->second.body.is_thrown());
    if (!stays && !has_driver(shown, state, params)) continue;
    if (!continues) {
      if (state.is_wrecked()) continue;  // the driver left it before it was seen
      const Condition condition = state.condition.value_or(Condition{});
      member = members_
                   .insert_or_assign(state.id,
                                     Member{Ragdoll(seated_pose(params), state.body), state.model,
                                            state.respawns, condition.damage, condition.dents})
                   .first;
    }
    member->second.is_traffic |= state.rail.has_value();
    member->second.seen = shown.tick;
    follow(world, state, member->second);
    listen(shown, state, member->second);
  }
  for (auto& [speaker, left] : speakers_) left -= world.tick_seconds();
  std::erase_if(speakers_, [](const auto& entry) { return entry.second <= 0; });
  std::erase_if(members_, [&](const auto& entry) { return entry.second.seen != shown.tick; });
}

void Crew::hear(VehicleId speaker, std::size_t bytes) {
  speakers_[speaker] = std::min(1 + static_cast<double>(bytes) / kBytesASecond, kLongestSpeech);
}

// To the nearest who speaks.
void Crew::listen(const ShownTick& shown, const VehicleState& state, Member& member) const {
  std::optional<double> bearing;
  double least = kHearingRange;
  for (const auto& [id, left] : speakers_) {
    const ShownVehicle* speaker = id != state.id ? shown.find(id) : nullptr;
    if (speaker == nullptr) continue;
    const Vec3 way = state.body.frame().to_local(speaker->state.body.position);
    if (length(way) >= least) continue;
    least = length(way);
    bearing = std::atan2(way.y, way.x);
  }
  member.gaze.advance(bearing, speakers_.contains(state.id), shown.world->tick_seconds());
  member.turn = state.body.orientation;
}

void Crew::follow(const World& world, const VehicleState& state, Member& member) {
  Ragdoll& body = member.body;
  const Frame frame = state.body.frame();
  if (!body.is_thrown() && state.is_wrecked() &&
      state.condition->wreck->cause != WreckCause::kCountedOut) {
    const double side = frame.to_local(body.at(1)[kPelvis]).y < 0 ? -1 : 1;
    body.throw_out(frame.axes.left * (side * kThrow.y) + kUp * kThrow.z);
  }
  if (body.is_thrown()) return body.tumble(world, world.tick_seconds());
  // A shot or a stab hardly moves the vehicle, but its driver ducks away from the newest mark.
  if (state.condition && state.condition->damage > member.damage) {
    const Dents& dents = state.condition->dents;
    const Dent* mark = std::ranges::mismatch(dents, member.dents).in1;
    if (mark != dents.end()) {
      const Vec3 from = frame.to_world(mark->point_on(world.outline(state.model).chassis));
      body.flinch(normalized(body.at(1)[kChest] - from) * kFlinchSpeed);
    }
    member.dents = dents;
  }
  member.damage = state.condition ? state.condition->damage : 0;
  body.ride(state.body, world.tick_seconds());
}

void Crew::add_to(Scene& scene, double fraction) const {
  for (const auto& [id, member] : members_) {
    Skeleton at = member.body.at(fraction);
    const bool is_seated = !member.body.is_thrown();
    const Vec3 wave = rotate(member.turn, {0.1, 0.1 + 0.08 * std::sin(9 * scene.time), 0.32});
    if (is_seated)
      at[kHands] = mix(at[kHands], at[kElbows] + wave, smoothstep(member.gaze.gesture()));
    // The hood camera may be inside its head.
    if (distance(at[kHead], scene.view.eye.origin) < 0.6) continue;
    const auto ball = [&](std::size_t joint, double size, Color color) {
      scene.solids.push_back({unit_ball(), {at[joint]}, Vec3{1, 1, 1} * size, color});
    };
    for (const Bone& bone : kBones) {
      const double size = bone.to == kChest ? 0.3 : bone.to >= kKnees ? 0.14 : 0.1;
      const Color color = bone.to >= kKnees ? kTrousers : player_color(id);
      scene.solids.push_back(
          stretched(unit_rod(), at[bone.from], at[bone.to], {size, size}, color));
      if (bone.to != kHead) ball(bone.to, 1.08 * size, color);
    }
    ball(kPelvis, 0.32, kTrousers);
    ball(kHead, 0.27, {240, 240, 234});
    if (!is_seated) continue;
    const Quat facing = member.turn * from_rotation_vector(kUp * member.gaze.yaw());
    scene.solids.push_back({unit_ball(),
                            {at[kHead] + rotate(facing, kForward * 0.07), facing},
                            {0.19, 0.22, 0.12},
                            kVisor});
  }
}

const Gaze* Crew::gaze_of(VehicleId vehicle) const {
  const auto member = members_.find(vehicle);
  return member != members_.end() ? &member->second.gaze : nullptr;
}

const Ragdoll* Crew::find(VehicleId vehicle) const {
  const auto member = members_.find(vehicle);
  return member != members_.end() ? &member->second.body : nullptr;
}

}  // namespace switchback::desktop
