#include "common/sim/world.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "common/sim/crash/affliction.h"
#include "common/sim/crash/harming.h"
#include "common/sim/floors.h"
#include "common/sim/hull_queries.h"
#include "common/sim/standing.h"
#include "common/sim/stepper.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {

struct World::Parts {
  Parts(std::shared_ptr<const Level> level, int rate)
      : stage(std::move(level)), tick_rate(rate), dt(1.0 / rate) {
    stage.set_time(state.tick, dt);
  }

  // Where the vehicle is, or would be inserted.
  std::ptrdiff_t place_of(VehicleId id) const {
    return std::ranges::lower_bound(ids, id) - ids.begin();
  }

  VehicleState* find(VehicleId id) {
    const auto found = state.vehicles.begin() + place_of(id);
    return found != state.vehicles.end() && found->id == id ? &*found : nullptr;
  }

  const Model& model_of(const VehicleState& vehicle) const {
    return models[number_of(vehicle.model)];
  }

  void put(const VehicleState& vehicle) {
    if (VehicleState* known = find(vehicle.id)) {
      *known = vehicle;
      return;
    }
    const std::ptrdiff_t place = place_of(vehicle.id);
    state.vehicles.insert(state.vehicles.begin() + place, vehicle);
    ids.insert(ids.begin() + place, vehicle.id);
    inputs.emplace(inputs.begin() + place);
  }

  bool are_near(const VehicleState& a, const VehicleState& b) const {
    const double reach =
        model_of(a).vehicle.outline().radius + model_of(b).vehicle.outline().radius;
    return length_squared(a.body.position - b.body.position) < reach * reach;
  }

  // Whatever rested on a vehicle must fall when it goes, and whatever it towed or held stays
  // behind.
  void let_go_of(const VehicleState& gone) {
    for (VehicleState& vehicle : state.vehicles) {
      const bool towed = vehicle.tow.tug == gone.id;
      if (towed) vehicle.tow = {};
      for (ArmState& arm : vehicle.arms) {
        if (arm.hold && arm.hold->load == gone.id) arm.hold.reset();
      }
      if (towed || (vehicle.asleep && are_near(vehicle, gone))) wake(vehicle);
    }
  }

  void apply(const Spawn& spawn) {
    if (number_of(spawn.model) >= models.size() || spawn.vehicle == kNoVehicle) return;
    VehicleState vehicle{.id = spawn.vehicle, .model = spawn.model};
    stand(stage, model_of(vehicle), spawn.placement, vehicle);
    put(vehicle);
  }

  void apply(const Despawn& despawn) {
    const VehicleState* vehicle = find(despawn.vehicle);
    if (vehicle == nullptr) return;
    let_go_of(*vehicle);
    const std::ptrdiff_t place = place_of(despawn.vehicle);
    state.vehicles.erase(state.vehicles.begin() + place);
    ids.erase(ids.begin() + place);
    inputs.erase(inputs.begin() + place);
  }

  void apply(const Respawn& respawn) {
    VehicleState* vehicle = find(respawn.vehicle);
    if (vehicle == nullptr) return;
    let_go_of(*vehicle);
    stand(stage, model_of(*vehicle), respawn.placement, *vehicle);
    ++vehicle->respawns;
  }

  void apply(const Refit& refit) {
    if (number_of(refit.to) >= models.size()) return;
    for (VehicleState& vehicle : state.vehicles) {
      if (vehicle.model != refit.from) continue;
      // The center of mass moves to its new height, so that the wheels stay on the ground.
      const double old_height = model_of(vehicle).vehicle.outline().rest_height;
      vehicle.model = refit.to;
      const VehicleModel& model = model_of(vehicle).vehicle;
      const double rise = model.outline().rest_height - old_height;
      if (rise > 0) vehicle.body.position += rotate(vehicle.body.orientation, kUp) * rise;
      if (!model.fits(vehicle.kind)) vehicle.kind = model.state_at(vehicle.body.forward_speed());
      if (vehicle.arms.size() != model.params().arms.size())
        vehicle.arms = arms_at_rest(model.params());
      vehicle.flip_time_left = 0;
      wake(vehicle);
    }
  }

  void apply(const SetSlopeLimit& limit) {
    VehicleState* vehicle = find(limit.vehicle);
    if (vehicle == nullptr) return;
    vehicle->ignores_slope_limit = !limit.limited;
    wake(*vehicle);
  }

  void apply(const Tow& tow) {
    VehicleState* vehicle = find(tow.vehicle);
    const VehicleState* tug = find(tow.by.tug);
    if (vehicle == nullptr || tug == vehicle) return;
    const bool joins = tug != nullptr && can_tow(model_of(*tug).vehicle.outline(),
                                                 model_of(*vehicle).vehicle.outline(), tow.by.link);
    if (!joins && tow.by.tug != kNoVehicle) return;
    vehicle->tow = joins ? tow.by : TowState{};
    wake(*vehicle);
  }

  void apply(const PutOnRail& order) {
    VehicleState* vehicle = find(order.vehicle);
    if (vehicle == nullptr) return;
    vehicle->rail = order.rail;
    vehicle->condition = lasting_part(vehicle->condition);  // nothing wears off on a rail
    wake(*vehicle);
  }

  void apply(const Harm& harm) {
    VehicleState* vehicle = find(harm.vehicle);
    if (vehicle != nullptr) apply_harm(harm, model_of(*vehicle).vehicle.outline(), *vehicle);
  }

  void apply(const Wreck& wreck) {
    VehicleState* vehicle = find(wreck.vehicle);
    if (vehicle == nullptr || vehicle->is_wrecked()) return;
    apply_wreck(wreck, *vehicle);
    stepper.announce({0, EventType::kWreck, wreck.vehicle, wreck.by, vehicle->body.position});
  }

  void apply(const Repair& repair) {
    VehicleState* vehicle = find(repair.vehicle);
    if (vehicle == nullptr) return;
    vehicle->condition.reset();
    wake(*vehicle);
  }

  void apply(const Shot& shot) {
    stepper.announce({0, EventType::kShot, shot.vehicle, shot.hit, shot.end});
  }

  Stage stage;
  int tick_rate;
  double dt;
  Models models;
  WorldState state;
  // One of each for each vehicle. A search of the ids stays in the cache.
  std::vector<VehicleId> ids;
  std::vector<std::optional<Input>> inputs;
  std::size_t last_input = 0;
  Stepper stepper;
};

World::World(std::shared_ptr<const Level> level, int tick_rate)
    : parts_(std::make_unique<Parts>(std::move(level), tick_rate)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Level& World::level() const { return parts_->stage.level(); }
const std::shared_ptr<const Level>& World::shared_level() const {
  return parts_->stage.shared_level();
}
int World::tick_rate() const { return parts_->tick_rate; }

ModelId World::add_model(const VehicleParams& params) {
  if (model_count() > std::numeric_limits<std::underlying_type_t<ModelId>>::max()) {
    throw std::length_error("a world holds at most 65,536 vehicle models");
  }
  parts_->models.emplace_back(params);
  return static_cast<ModelId>(model_count() - 1);
}

std::size_t World::model_count() const { return parts_->models.size(); }

const VehicleParams& World::params(ModelId model) const {
  return parts_->models.at(number_of(model)).vehicle.params();
}

const Outline& World::outline(ModelId model) const {
  return parts_->models.at(number_of(model)).vehicle.outline();
}

const WorldState& World::state() const { return parts_->state; }

bool World::fits(const VehicleState& vehicle) const {
  const Quat& q = vehicle.body.orientation;
  const bool is_rotation = std::abs(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z - 1) < 0.01;
  return is_rotation && number_of(vehicle.model) < model_count() &&
         parts_->model_of(vehicle).vehicle.fits(vehicle.kind);
}

void World::restore(const WorldState& state) {
  parts_->state = state;
  parts_->stepper.forget_announced();
  parts_->ids.clear();
  for (const VehicleState& vehicle : state.vehicles) parts_->ids.push_back(vehicle.id);
  parts_->inputs.assign(state.vehicles.size(), std::nullopt);
  parts_->stage.set_time(state.tick, parts_->dt);
}

void World::put(const VehicleState& vehicle) { parts_->put(vehicle); }

void World::apply(const Change& change) {
  std::visit([&](const auto& each) { parts_->apply(each); }, change);
}

void World::set_input(VehicleId id, const Input& input) {
  // Callers tend to go in order of id, which saves the search.
  Parts& parts = *parts_;
  const std::size_t next = parts.last_input + 1;
  const bool follows = next < parts.ids.size() && parts.ids[next] == id;
  const std::size_t index = follows ? next : static_cast<std::size_t>(parts.place_of(id));
  if (index == parts.ids.size() || parts.ids[index] != id) return;
  parts.inputs[index] = input;
  parts.last_input = index;
}

void World::set_workers(std::shared_ptr<const Workers> workers) {
  parts_->stepper.set_workers(std::move(workers));
}

void World::step() {
  Parts& parts = *parts_;
  parts.stepper.step(parts.stage, parts.models, parts.inputs, parts.dt, parts.state);
  parts.stage.set_time(parts.state.tick, parts.dt);
}

std::span<const Event> World::events() const { return parts_->stepper.events(); }
std::span<const Blow> World::blows() const { return parts_->stepper.blows(); }

Telemetry World::inspect(const VehicleState& vehicle) const {
  const Parts& parts = *parts_;
  std::deque<VehicleState> copies;
  std::deque<Actor> near;
  std::vector<const Actor*> neighbors;
  for (const VehicleState& other : parts.state.vehicles) {
    if (other.id == vehicle.id || !parts.are_near(vehicle, other)) continue;
    neighbors.push_back(
        &near.emplace_back(parts.model_of(other), copies.emplace_back(other), parts.dt));
  }
  VehicleState copy = vehicle;
  Actor actor(parts.model_of(vehicle), copy, parts.dt);
  if (vehicle.tow.tug != kNoVehicle && vehicle.tow.link == TowLink::kHitch) {
    const VehicleState* tug = find(vehicle.tow.tug);
    actor.tow_brake = tug != nullptr ? tug->controls.brake : 0;
  }
  Telemetry telemetry;
  std::vector<Reaction> unused;
  const auto drive = vehicle.condition ? drive_afflicted : drive_vehicle;
  drive(parts.stage, actor, neighbors, parts.dt, unused, &telemetry);
  return telemetry;
}

std::optional<double> World::ground_height(const Position& at) const {
  return find_floor(parts_->stage, at);
}

std::optional<double> World::floor_height(const Placement& placement) const {
  return find_floor(parts_->stage, placement);
}

std::optional<double> World::cast(const Vec3& from, const Vec3& to) const {
  return parts_->stage.cast(from, to);
}

std::optional<double> World::cast(const Vec3& from, const Vec3& to,
                                  const VehicleState& vehicle) const {
  const Frame frame = vehicle.body.frame();
  return cast_ray(parts_->model_of(vehicle).hulls, frame.to_local(from), frame.to_local(to));
}

const RailLine* World::rail_line(const RailState& rail) const {
  return parts_->stage.rail(rail.route, rail.reverse);
}

}  // namespace switchback
