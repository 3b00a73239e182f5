// The one simulation that servers, clients and tools all run.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/level/level.h"
#include "common/vehicle/input.h"
#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_spec.h"
#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/hit_event.h"
#include "common/world/world_state.h"

namespace switchback {

class RailLine;
class TaskScheduler;
struct CompiledLevel;
struct CompiledModel;
struct StepTrace;
struct VehicleParams;
struct WorldData;

// The params must be free of problems (see `find_problems`).
std::shared_ptr<const CompiledModel> compile_model(const VehicleParams& params);

// All that a step depends on is the level, the models, `state()` and the inputs. Vehicles that do
// not come within centimeters have no effect on each other, so any such subset steps to the same
// bits.
class World {
 public:
  // A world holds little but its vehicles: any number may share a compiled level and models.
  explicit World(std::shared_ptr<const CompiledLevel> level, int tick_rate = kDefaultTickRate);
  // Compiles the level.
  explicit World(std::shared_ptr<const Level> level, int tick_rate = kDefaultTickRate);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();
  // At tick 0 and with no vehicles. It shares the level and the models that this one has now.
  World empty_copy() const;

  const Level& level() const;
  const std::shared_ptr<const Level>& shared_level() const;
  const std::shared_ptr<const CompiledLevel>& compiled_level() const;
  int tick_rate() const;
  double tick_seconds() const { return 1.0 / tick_rate(); }

  // Ids count up from 0.
  ModelId add_model(std::shared_ptr<const CompiledModel> model);
  ModelId add_model(const VehicleParams& params) { return add_model(compile_model(params)); }
  std::size_t model_count() const;
  const VehicleParams& params(ModelId model) const;
  const VehicleSpec& spec(ModelId model) const;

  const WorldState& state() const;
  Tick tick() const { return state().tick; }
  // Valid until the world next changes; null when there is no such vehicle.
  const VehicleState* find(VehicleId id) const { return state().find(id); }

  // Whether a state from outside has a known model, and the kind and wheels to match.
  // `restore`, `put` and `inspect` assert it.
  bool fits(const VehicleState& vehicle) const;
  // Replaces the tick and all vehicles, and forgets pending inputs.
  void restore(const WorldState& state, std::span<const Event> queued_events = {});
  // Those that commands have raised since the last step. They come out among the next one's.
  std::span<const Event> queued_events() const;
  // Adds a vehicle, or replaces the one with its id.
  void put(const VehicleState& vehicle);
  // Takes effect at once. A change that names an unknown vehicle or model does nothing.
  void apply(const Change& change);

  // Sets a vehicle's raw input for the next step, which sanitizes it into `VehicleState::controls`
  // (see stepper.h). Without one, the vehicle keeps its controls.
  void set_input(VehicleId id, const Input& input);
  // Fills in the trace, if there is one. That changes nothing else.
  void step(StepTrace* trace = nullptr);
  // For a loop over many small worlds, which would wait for memory: asks for this one's own data,
  // or once that has come, for its first vehicle.
  void prefetch() const;
  void prefetch_vehicle() const;
  // Shares each step among these threads. The bits stay the same.
  void set_workers(std::shared_ptr<const TaskScheduler> workers);
  // Those of the last step.
  std::span<const Event> events() const;
  std::span<const HitEvent> hits() const;

  // What the vehicle does in the coming tick if it keeps its controls. It need not be in the world,
  // so this also poses the wheels of an interpolated vehicle. Costs about as much as stepping it.
  Telemetry inspect(const VehicleState& vehicle) const;
  // The height of the terrain or solid at a point: the nearest at or below its height if it has
  // one, or else the topmost. Nothing outside the level.
  std::optional<double> ground_height(const Position& at) const;
  // That of the floor on which a vehicle would be placed.
  std::optional<double> floor_height(const Placement& placement) const;
  // The share of the way at which a line first meets the level, or one vehicle's chassis.
  std::optional<double> cast(const Vec3& from, const Vec3& to) const;
  std::optional<double> cast(const Vec3& from, const Vec3& to, const VehicleState& vehicle) const;
  // Null unless there is such a route, and it leads somewhere.
  const RailLine* rail_line(const RailState& rail) const;

 private:
  std::unique_ptr<WorldData> data_;
};

}  // namespace switchback
