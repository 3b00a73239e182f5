// Finds the vehicles that move as one, by a hitch, a rope, an arm or a deck.
#include <algorithm>

#include "client/replica/scene.h"
#include "common/sim/towing.h"
#include "proto/state/carrying.h"

namespace switchback {

void find_carriers(Scene& scene) {
  if (scene.settings.light) return;
  std::vector<PlacedOutline> placed;
  placed.reserve(scene.tracks.size());
  for (const Track& track : scene.tracks) {
    const VehicleState& state = track.samples.back().state;
    placed.push_back({state.body, scene.world.outline(state.model)});
  }
  for (Track& track : scene.tracks) {
    const PlacedOutline& load = placed[scene.index_of(track)];
    const auto carrier = std::ranges::find_if(placed, [&](const PlacedOutline& each) {
      return each.body.position.z < load.body.position.z && carries(each, load);
    });
    const auto index = static_cast<std::size_t>(carrier - placed.begin());
    track.carrier = carrier != placed.end() ? scene.tracks[index].id : kNoVehicle;
  }
}

void find_groups(Scene& scene) {
  Groups& groups = scene.groups;
  const auto join = [&](const Track& track, VehicleId other_id) {
    const Track* other = other_id != kNoVehicle ? scene.find(other_id) : nullptr;
    if (other != nullptr) groups.join(scene.index_of(track), scene.index_of(*other));
  };
  groups.reset(scene.tracks.size());
  // A link counts from when it is predicted, and until no sample still to be shown has it.
  for (const Track& track : scene.tracks) {
    const auto join_track = [&](VehicleId other) { join(track, other); };
    track.samples.front().state.for_each_joined(join_track);
    track.samples.back().state.for_each_joined(join_track);
    if (track.prediction) track.prediction->target.for_each_joined(join_track);
  }
  for (Track& track : scene.tracks) track.chain = groups.leader(scene.index_of(track));
  for (const Track& track : scene.tracks) join(track, track.carrier);
  for (Track& track : scene.tracks) track.group = groups.leader(scene.index_of(track));
}

std::optional<Vec3> hitch_gap(const World& world, const VehicleState& tug,
                              const VehicleState& towed) {
  const std::optional<Vec3>& hitch = world.outline(tug.model).hitch;
  const std::optional<Vec3>& coupler = world.outline(towed.model).coupler;
  if (!hitch || !coupler) return std::nullopt;
  return tug.body.frame().to_world(*hitch) - towed.body.frame().to_world(*coupler);
}

std::vector<std::pair<Track*, Track*>> hitches_in_order(Scene& scene, const StateOf& state_of) {
  const auto tug_of = [&](Track& towed) -> Track* {
    const VehicleState* state = state_of(towed);
    if (state == nullptr || state->tow.link != TowLink::kHitch) return nullptr;
    const Track* found = state->tow.tug != kNoVehicle ? scene.find(state->tow.tug) : nullptr;
    Track* tug = found != nullptr ? &scene.tracks[scene.index_of(*found)] : nullptr;
    return tug != nullptr && state_of(*tug) != nullptr ? tug : nullptr;
  };
  std::vector<std::pair<Track*, Track*>> hitches;
  for (Track& track : scene.tracks) {
    if (Track* tug = tug_of(track)) hitches.emplace_back(tug, &track);
  }
  std::ranges::stable_sort(hitches, {}, [&](const auto& hitch) {
    int depth = 0;
    for (Track* tug = hitch.first; tug != nullptr && depth <= kLongestChain; tug = tug_of(*tug)) {
      ++depth;
    }
    return depth;
  });
  return hitches;
}

}  // namespace switchback
