#include "common/local/local_world.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "common/content/load.h"
#include "common/core/assert.h"
#include "common/gear/towing/tow_links.h"
#include "common/platform/log.h"
#include "common/program/version.h"
#include "common/sim/clearance.h"
#include "common/sim/physics_version.h"
#include "common/sim/spawn_search.h"
#include "proto/content/blob.h"
#include "proto/recording/recorder.h"

namespace switchback {
namespace {

auto& entry_of(auto& inputs, VehicleId vehicle) {
  const auto found = std::ranges::lower_bound(inputs, vehicle, {}, &RecordedInput::vehicle);
  SB_ASSERT(found != inputs.end() && found->vehicle == vehicle);
  return *found;
}

}  // namespace

LocalWorld::LocalWorld(std::shared_ptr<const CompiledLevel> level, int tick_rate)
    : world_(std::move(level), tick_rate) {}
LocalWorld::LocalWorld(LocalWorld&& other) noexcept = default;
LocalWorld::~LocalWorld() = default;

VehicleId LocalWorld::spawn(ModelId model, const Placement& placement) {
  if (memory_.inputs.size() >= kMaxVehicles)
    throw InputError(fmt::format("a world holds at most {} vehicles", kMaxVehicles));
  const VehicleId id{++memory_.last_vehicle};
  apply(Spawn{id, model, placement});
  memory_.inputs.push_back({id});
  return id;
}

void LocalWorld::add_parked() {
  std::map<std::string, ModelId> models;
  for (const ParkedVehicle& parked : world_.level().parked) {
    if (!models.contains(parked.vehicle))
      models[parked.vehicle] = world_.add_model(load_vehicle(parked.vehicle));
    const ModelId model = models[parked.vehicle];
    const VehicleId id =
        spawn(model, {parked.at, wrap_angle(radians(parked.heading_deg)), 0, parked.lift});
    if (!seats_of(world_.params(model)).empty()) memory_.parked.push_back(id);
    const VehicleState& own = *world_.find(id);
    if (std::ranges::any_of(world_.state().vehicles, [&](const VehicleState& other) {
          return other.id != id && interpenetrate(world_, own, other);
        })) {
      log::warning("parked: moved {} aside, since it overlapped another vehicle",
                   printable(parked.vehicle));
      apply(Respawn{id, find_safe_place(world_, own)});
    }
  }
}

void LocalWorld::apply(const Change& change) {
  world_.apply(change);
  commands_.push_back({world_.tick() + 1, change});
  if (const auto* respawn = std::get_if<Respawn>(&change)) memory_.damage.forget(respawn->vehicle);
  if (const auto* gone = std::get_if<Despawn>(&change)) {
    std::erase_if(memory_.inputs, [&](const auto& each) { return each.vehicle == gone->vehicle; });
    std::erase(memory_.parked, gone->vehicle);
  }
}

void LocalWorld::drive(VehicleId vehicle, const Input& input) {
  entry_of(memory_.inputs, vehicle).input = input;
  std::erase(memory_.parked, vehicle);
}

Input LocalWorld::input_of(VehicleId vehicle) const {
  return entry_of(memory_.inputs, vehicle).input;
}

void LocalWorld::step() {
  for (const VehicleId id : memory_.parked)
    entry_of(memory_.inputs, id).input = parked_input(*world_.find(id));
  for (const auto& [id, input] : memory_.inputs) world_.set_input(id, input);
  world_.step();
  if (recorder_) record_tick();
  commands_.clear();
}

std::span<const Command> LocalWorld::resolve() {
  for (const Change& change : memory_.damage.resolve(world_)) apply(change);
  if (world_.events().empty()) return commands_;
  for (const Command& command : respawn_fallen_and_reset(world_)) {
    commands_.push_back(command);
    memory_.damage.forget(std::get<Respawn>(command.change).vehicle);
  }
  return commands_;
}

void LocalWorld::restore(const Snapshot& snapshot) {
  SB_ASSERT(!is_recording());
  world_.restore(snapshot.state, snapshot.queued_events);
  memory_ = snapshot.memory;
  commands_.clear();
}

void LocalWorld::record(const std::optional<std::string>& path) {
  if (recorder_ && !std::exchange(recorder_, nullptr)->finish())
    throw std::runtime_error("the recording is incomplete");
  if (!path) return;
  const RecordingHeader header{product_version(), physics_version(), world_.tick_rate()};
  recorder_ = std::make_unique<Recorder>(*path, header, pack_level(world_.level()), false);
  recorded_models_ = 0;
  commands_.clear();  // the first state has what they did
  record_tick();
}

void LocalWorld::record_tick() {
  for (; recorded_models_ < world_.model_count(); ++recorded_models_)
    recorder_->add_model(pack_vehicle(world_.params(static_cast<ModelId>(recorded_models_))));
  recorder_->add_tick(world_.state(), commands_, memory_.inputs);
}

}  // namespace switchback
