#include "common/sim/world.h"

#include <cmath>
#include <deque>
#include <limits>
#include <stdexcept>
#include <utility>

#include "common/core/assert.h"
#include "common/sim/collision/hull.h"
#include "common/sim/placement.h"
#include "common/sim/sleep.h"
#include "common/sim/stepper.h"

namespace switchback {
namespace {

// For the hooks that are called between steps, which use none of a module's members.
const GearModules& gear_modules() {
  static const GearModules modules = make_gear_modules();
  return modules;
}

bool are_near(const WorldData& world, const VehicleState& a, const VehicleState& b) {
  const double reach =
      world.model_of(a).vehicle.spec().radius + world.model_of(b).vehicle.spec().radius;
  return length_squared(a.body.position - b.body.position) < reach * reach;
}

// Whatever rested on a vehicle must fall when it goes, and whatever was joined to it stays behind.
void detach_all_from(WorldData& world, const VehicleState& gone) {
  for (VehicleState& vehicle : world.vehicles.all()) {
    bool is_joined = false;
    vehicle.for_each_joined([&](VehicleId other) { is_joined |= other == gone.id; });
    if (is_joined) {
      for (const auto& module : gear_modules()) module->detach(vehicle, gone.id);
    }
    if (vehicle.asleep && !vehicle.intangible && are_near(world, vehicle, gone)) wake(vehicle);
  }
}

void place_with_gear(const WorldData& world, const Placement& placement, VehicleState& vehicle) {
  const VehicleState before = vehicle;
  place_on_ground(world.level, world.model_of(vehicle), placement, vehicle);
  for (const auto& module : gear_modules()) {
    module->on_placed(vehicle, before);
    module->fit_to_model(vehicle, world.model_of(vehicle).vehicle.params());
  }
}

void apply_change(const Spawn& spawn, WorldData& world) {
  if (number_of(spawn.model) >= world.models.size() || spawn.vehicle == kNoVehicle) return;
  VehicleState vehicle{.id = spawn.vehicle, .model = spawn.model};
  place_with_gear(world, spawn.placement, vehicle);
  world.vehicles.put(vehicle);
}

void apply_change(const Despawn& despawn, WorldData& world) {
  const VehicleState* vehicle = world.vehicles.find(despawn.vehicle);
  if (vehicle == nullptr) return;
  detach_all_from(world, *vehicle);
  world.vehicles.erase(despawn.vehicle);
}

void apply_change(const Respawn& respawn, WorldData& world) {
  VehicleState* vehicle = world.vehicles.find(respawn.vehicle);
  if (vehicle == nullptr) return;
  detach_all_from(world, *vehicle);
  place_with_gear(world, respawn.placement, *vehicle);
  ++vehicle->respawns;
}

void apply_change(const ReplaceModel& replace, WorldData& world) {
  if (number_of(replace.to) >= world.models.size()) return;
  for (VehicleState& vehicle : world.vehicles.all()) {
    if (vehicle.model != replace.from) continue;
    // The center of mass moves to its new height, so that the wheels stay on the ground.
    const double old_height = world.model_of(vehicle).vehicle.spec().rest_height;
    vehicle.model = replace.to;
    const VehicleModel& model = world.model_of(vehicle).vehicle;
    const double rise = model.spec().rest_height - old_height;
    if (rise > 0) vehicle.body.position += rotate(vehicle.body.orientation, kUp) * rise;
    if (!model.fits(vehicle.kind)) vehicle.kind = model.state_at(vehicle.body.forward_speed());
    for (const auto& module : gear_modules()) module->fit_to_model(vehicle, model.params());
    vehicle.flip_time_left = 0;
    wake(vehicle);
  }
}

void apply_change(const SetSlopeLimit& limit, WorldData& world) {
  VehicleState* vehicle = world.vehicles.find(limit.vehicle);
  if (vehicle == nullptr) return;
  vehicle->ignores_slope_limit = !limit.limited;
  wake(*vehicle);
}

void apply_change(const SetIntangible& set, WorldData& world) {
  VehicleState* vehicle = world.vehicles.find(set.vehicle);
  if (vehicle == nullptr) return;
  if (set.intangible) detach_all_from(world, *vehicle);
  vehicle->intangible = set.intangible;
  wake(*vehicle);
}

void apply_change(const Push& push, WorldData& world) {
  VehicleState* vehicle = world.vehicles.find(push.vehicle);
  if (vehicle == nullptr) return;
  BodyState& body = vehicle->body;
  SimBody(world.model_of(*vehicle), *vehicle, world.dt)
      .apply_impulse(push.impulse, body.position + push.offset);
  limit_speeds(world.model_of(*vehicle).vehicle.body(), body);
  wake(*vehicle);
}

void apply_change(const SetBody& set, WorldData& world) {
  VehicleState* vehicle = world.vehicles.find(set.vehicle);
  if (vehicle == nullptr) return;
  if (set.position) detach_all_from(world, *vehicle);
  const VehicleModel& model = world.model_of(*vehicle).vehicle;
  BodyState& body = vehicle->body;
  body.position = set.position.value_or(body.position);
  if (const auto& angles = set.roll_pitch_yaw)
    body.orientation = from_roll_pitch_yaw(angles->x, angles->y, angles->z);
  if (!model.spec().anchored) {
    body.velocity = set.velocity.value_or(body.velocity);
    body.angular_velocity = set.angular_velocity.value_or(body.angular_velocity);
    limit_speeds(model.body(), body);
  }
  wake(*vehicle);
}

// Any other command is a gear module's.
void apply_change(const Change& change, WorldData& world) {
  for (const auto& module : gear_modules()) module->apply(change, world);
}

}  // namespace

std::shared_ptr<const CompiledModel> compile_model(const VehicleParams& params) {
  return std::make_shared<CompiledModel>(params);
}

World::World(std::shared_ptr<const CompiledLevel> level, int tick_rate)
    : data_(new WorldData{LevelCollision(std::move(level)), tick_rate}) {
  SB_ASSERT(tick_rate > 0);
  data_->level.set_time(0, 1.0 / tick_rate);
}
World::World(std::shared_ptr<const Level> level, int tick_rate)
    : World(std::make_shared<CompiledLevel>(std::move(level)), tick_rate) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::empty_copy() const {
  World copy(compiled_level(), tick_rate());
  copy.data_->models = data_->models;
  return copy;
}

const Level& World::level() const { return data_->level.data(); }
const std::shared_ptr<const Level>& World::shared_level() const { return compiled_level()->source; }
const std::shared_ptr<const CompiledLevel>& World::compiled_level() const {
  return data_->level.compiled();
}
int World::tick_rate() const { return data_->tick_rate; }

ModelId World::add_model(std::shared_ptr<const CompiledModel> model) {
  SB_ASSERT(model != nullptr);
  if (model_count() > std::numeric_limits<std::underlying_type_t<ModelId>>::max()) {
    throw std::length_error("a world holds at most 65,536 vehicle models");
  }
  data_->models.push_back(std::move(model));
  return static_cast<ModelId>(model_count() - 1);
}

std::size_t World::model_count() const { return data_->models.size(); }

const VehicleParams& World::params(ModelId model) const {
  return data_->models.at(number_of(model))->vehicle.params();
}

const VehicleSpec& World::spec(ModelId model) const {
  return data_->models.at(number_of(model))->vehicle.spec();
}

const WorldState& World::state() const { return data_->vehicles.state(); }

bool World::fits(const VehicleState& vehicle) const {
  const Quat& q = vehicle.body.orientation;
  const bool is_rotation = std::abs(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z - 1) < 0.01;
  return is_rotation && number_of(vehicle.model) < model_count() &&
         data_->model_of(vehicle).vehicle.fits(vehicle.kind);
}

void World::restore(const WorldState& state, std::span<const Event> queued_events) {
  for (const VehicleState& vehicle : state.vehicles) SB_ASSERT(fits(vehicle));
  data_->vehicles.restore(state);
  data_->queued_events.assign(queued_events.begin(), queued_events.end());
  data_->level.set_time(state.tick, data_->dt);
}

void World::put(const VehicleState& vehicle) {
  SB_ASSERT(fits(vehicle));
  data_->vehicles.put(vehicle);
}

void World::apply(const Change& change) {
  std::visit([&](const auto& each) { apply_change(each, *data_); }, change);
}

void World::set_input(VehicleId id, const Input& input) { data_->vehicles.set_input(id, input); }

void World::set_workers(std::shared_ptr<const TaskScheduler> workers) {
  SB_ASSERT(workers != nullptr);
  data_->workers = std::move(workers);
}

void World::step(StepTrace* trace) {
  // The stepper is taken out while in use: a job system may step another world on this thread while
  // this one waits for its tasks.
  thread_local std::unique_ptr<Stepper> idle;
  std::unique_ptr<Stepper> stepper = idle ? std::move(idle) : std::make_unique<Stepper>();
  stepper->step(*data_, trace);
  idle = std::move(stepper);
}

void World::prefetch() const { prefetch_object(data_.get()); }
void World::prefetch_vehicle() const {
  data_->vehicles.prefetch();
  prefetch_object(data_->models.data());
}

std::span<const Event> World::queued_events() const { return data_->queued_events; }
std::span<const Event> World::events() const { return data_->events; }
std::span<const HitEvent> World::hits() const { return data_->hits; }

Telemetry World::inspect(const VehicleState& vehicle) const {
  SB_ASSERT(fits(vehicle));
  const WorldData& world = *data_;
  std::deque<VehicleState> copies;
  std::deque<SimBody> near;
  std::vector<const SimBody*> neighbors;
  for (const VehicleState& other : state().vehicles) {
    if (other.id == vehicle.id || !vehicle.can_touch(other) || !are_near(world, vehicle, other))
      continue;
    neighbors.push_back(
        &near.emplace_back(world.model_of(other), copies.emplace_back(other), world.dt));
  }
  VehicleState copy = vehicle;
  SimBody body(world.model_of(vehicle), copy, world.dt);
  for (const auto& module : gear_modules()) module->before_inspection(body, world);
  Telemetry telemetry;
  std::vector<WheelReaction> unused;
  drive_with_gear(body, {world.level, neighbors, world.dt, unused, &telemetry});
  return telemetry;
}

std::optional<double> World::ground_height(const Position& at) const {
  return find_floor(data_->level, at);
}

std::optional<double> World::floor_height(const Placement& placement) const {
  return find_floor(data_->level, placement);
}

std::optional<double> World::cast(const Vec3& from, const Vec3& to) const {
  return data_->level.cast(from, to);
}

std::optional<double> World::cast(const Vec3& from, const Vec3& to,
                                  const VehicleState& vehicle) const {
  const Frame frame = vehicle.body.frame();
  return cast_ray(data_->model_of(vehicle).hulls, frame.to_local(from), frame.to_local(to));
}

const RailLine* World::rail_line(const RailState& rail) const {
  return compiled_level()->rail(rail.route, rail.reverse);
}

}  // namespace switchback
