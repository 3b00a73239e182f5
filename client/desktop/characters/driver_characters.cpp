#include "client/desktop/characters/driver_characters.h"

#include <algorithm>

#include "client/visuals/mesh_builder.h"
#include "client/visuals/models/make_model.h"
#include "client/visuals/models/materials.h"
#include "client/visuals/palette.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr double kFlinchSpeed = 2.5;  // m/s
constexpr Vec3 kThrow{0, 1.5, 4.5};   // m/s, in the vehicle's frame and toward the driver's side
constexpr double kHearingRange = 60;  // m
constexpr double kBytesPerSecond = 14;
constexpr double kMaxSpeech = 6;  // s
constexpr Color kVisor{24, 28, 36};
constexpr Color kTrousers{44, 46, 52};

const SharedMesh& unit_ball() {
  static const SharedMesh ball = [] {
    MeshBuilder mesh;
    mesh.ball({}, 0.5, materials::kMattePaint);
    return mesh.finish_smooth();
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

void DriverCharacters::advance(const ShownTick& shown, const Vec3& focus) {
  const World& world = *shown.world;
  for (const ShownVehicle& vehicle : shown.vehicles) {
    const VehicleState& state = vehicle.state;
    const VehicleParams& params = world.params(state.model);
    if (!shows_its_driver(params) || distance(state.body.position, focus) > kRange) continue;
    auto character = characters_.find(state.id);
    const bool continues = character != characters_.end() &&
                           character->second.model == state.model &&
                           character->second.respawns == state.respawns &&
                           (state.is_wrecked() || !character->second.body.is_thrown());
    const bool stays =
        continues && (character->second.is_traffic || character->second.body.is_thrown());
    if (!stays && !has_driver(shown, state, params)) continue;
    if (!continues) {
      if (state.is_wrecked()) continue;  // the driver left it before it was seen
      const VehicleCondition condition = state.condition.value_or(VehicleCondition{});
      const bool astride = world.spec(state.model).locomotion == Locomotion::kLeaningWheels;
      character = characters_
                      .insert_or_assign(
                          state.id,
                          Character{Ragdoll(seated_pose(params, astride), state.body), state.model,
                                    state.respawns, condition.damage, condition.dents})
                      .first;
    }
    character->second.is_traffic |= state.rail.has_value();
    character->second.seen = shown.tick;
    character->second.shirt =
        shown.values != nullptr ? paint_of(*shown.values, state.id) : player_color(state.id);
    update_body(world, state, character->second);
    look_at_speaker(shown, state, character->second);
  }
  for (auto& [speaker, left] : speakers_) left -= world.tick_seconds();
  std::erase_if(speakers_, [](const auto& entry) { return entry.second <= 0; });
  std::erase_if(characters_, [&](const auto& entry) { return entry.second.seen != shown.tick; });
}

void DriverCharacters::start_speaking(VehicleId speaker, std::size_t bytes) {
  speakers_[speaker] = std::min(1 + static_cast<double>(bytes) / kBytesPerSecond, kMaxSpeech);
}

// Turns the head toward the nearest speaker.
void DriverCharacters::look_at_speaker(const ShownTick& shown, const VehicleState& state,
                                       Character& character) const {
  std::optional<double> bearing;
  double nearest = kHearingRange;
  for (const auto& [id, left] : speakers_) {
    const ShownVehicle* speaker = id != state.id ? shown.find(id) : nullptr;
    if (speaker == nullptr) continue;
    const Vec3 way = state.body.frame().to_local(speaker->state.body.position);
    if (length(way) >= nearest) continue;
    nearest = length(way);
    bearing = std::atan2(way.y, way.x);
  }
  character.look_at.advance(bearing, speakers_.contains(state.id), shown.world->tick_seconds());
  character.vehicle_orientation = state.body.orientation;
}

void DriverCharacters::update_body(const World& world, const VehicleState& state,
                                   Character& character) {
  Ragdoll& body = character.body;
  const Frame frame = state.body.frame();
  if (!body.is_thrown() && state.is_wrecked() &&
      state.condition->wreck->cause != WreckCause::kCountedOut) {
    const double side = frame.to_local(body.at(1)[kPelvis]).y < 0 ? -1 : 1;
    body.throw_out(frame.axes.left * (side * kThrow.y) + kUp * kThrow.z);
  }
  if (body.is_thrown()) return body.tumble(world, world.tick_seconds());
  // A shot or a stab hardly moves the vehicle, but its driver ducks away from the newest mark.
  if (state.condition && state.condition->damage > character.damage) {
    const Dents& dents = state.condition->dents;
    const Dent* mark = std::ranges::mismatch(dents, character.dents).in1;
    if (mark != dents.end()) {
      const Vec3 from = frame.to_world(mark->point_on(world.spec(state.model).chassis));
      body.flinch(normalized(body.at(1)[kChest] - from) * kFlinchSpeed);
    }
    character.dents = dents;
  }
  character.damage = state.condition ? state.condition->damage : 0;
  body.ride(state.body, world.tick_seconds());
}

void DriverCharacters::add_to(Scene& scene, double fraction) const {
  for (const auto& [id, character] : characters_) {
    Skeleton at = character.body.at(fraction);
    const bool is_seated = !character.body.is_thrown();
    const Vec3 wave =
        rotate(character.vehicle_orientation, {0.1, 0.1 + 0.08 * std::sin(9 * scene.time), 0.32});
    if (is_seated)
      at[kHands] = mix(at[kHands], at[kElbows] + wave, smoothstep(character.look_at.gesture()));
    // The hood camera may be inside its head.
    if (distance(at[kHead], scene.view.eye.origin) < 0.6) continue;
    const auto ball = [&](std::size_t joint, double size, Color color) {
      scene.solids.push_back({unit_ball(), {at[joint]}, Vec3{1, 1, 1} * size, color});
    };
    for (const Bone& bone : kBones) {
      const double size = bone.to == kChest ? 0.3 : bone.to >= kKnees ? 0.14 : 0.1;
      const Color color = bone.to >= kKnees ? kTrousers : character.shirt;
      scene.solids.push_back(
          stretched(unit_rod(), at[bone.from], at[bone.to], {size, size}, color));
      if (bone.to != kHead) ball(bone.to, 1.08 * size, color);
    }
    ball(kPelvis, 0.32, kTrousers);
    ball(kHead, 0.27, {240, 240, 234});
    if (!is_seated) continue;
    const Quat facing =
        character.vehicle_orientation * from_rotation_vector(kUp * character.look_at.yaw());
    scene.solids.push_back({unit_ball(),
                            {at[kHead] + rotate(facing, kForward * 0.07), facing},
                            {0.19, 0.22, 0.12},
                            kVisor});
  }
}

const HeadLookAt* DriverCharacters::gaze_of(VehicleId vehicle) const {
  const auto character = characters_.find(vehicle);
  return character != characters_.end() ? &character->second.look_at : nullptr;
}

const Ragdoll* DriverCharacters::find(VehicleId vehicle) const {
  const auto character = characters_.find(vehicle);
  return character != characters_.end() ? &character->second.body : nullptr;
}

}  // namespace switchback::desktop
