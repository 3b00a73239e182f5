#include "server/tools/lab/drive.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>

#include "common/ai/atlas.h"
#include "common/ai/driver.h"
#include "common/ai/navigation/go_to.h"
#include "common/content/load.h"
#include "common/core/error.h"
#include "common/core/scalar.h"
#include "common/gear/damage/damage_resolver.h"
#include "common/gear/towing/tow_links.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"
#include "common/platform/stop_signal.h"
#include "common/program/output_check.h"
#include "common/sim/clearance.h"
#include "common/sim/spawn_search.h"
#include "common/sim/world.h"
#include "server/modes/registry.h"
#include "server/tools/lab/drive_log.h"
#include "server/tools/lab/input_script.h"
#include "server/tools/lab/lap_timer.h"

namespace switchback {
namespace {

constexpr VehicleId kVehicle{1};

void require_inside(const Level& level, std::string_view option, Vec2 place) {
  if (level.terrain.covers(place)) return;
  const Vec2 reach = level.terrain.size() * 0.5;
  throw InputError(fmt::format("{}: {},{} is outside the level, which reaches to ±{},±{}", option,
                               place.x, place.y, reach.x, reach.y));
}

Placement start_of(const DriveOptions& options, const World& world, ModelId model) {
  const Level& level = world.level();
  SpawnPoint start = level.spawns.empty() ? SpawnPoint{} : level.spawns.front();
  if (world.spec(model).domain == MovementDomain::kWater && !level.water_at(start.at) &&
      !level.waters.empty()) {
    const Placement afloat = find_spawn(world, model);
    start = {afloat.at, degrees(afloat.heading)};
  }
  if (options.at) start = {*options.at};
  require_inside(level, "--at", start.at);
  return {start.at, wrap_angle(radians(options.heading_deg.value_or(start.heading_deg))),
          options.speed, options.lift};
}

// As a server does. The one that is driven keeps its place.
void park_vehicles(World& world) {
  std::map<std::string, ModelId> models;
  for (const ParkedVehicle& parked : world.level().parked) {
    if (!models.contains(parked.vehicle))
      models[parked.vehicle] = world.add_model(load_vehicle(parked.vehicle));
    const auto id = static_cast<VehicleId>(world.state().vehicles.size() + 1);
    world.apply(Spawn{id,
                      models[parked.vehicle],
                      {parked.at, wrap_angle(radians(parked.heading_deg)), 0, parked.lift}});
    const VehicleState& own = *world.find(id);
    if (std::ranges::any_of(world.state().vehicles, [&](const VehicleState& other) {
          return other.id != id && interpenetrate(world, own, other);
        })) {
      log::warning("parked: moved {} aside, since it overlapped another vehicle",
                   printable(parked.vehicle));
      world.apply(Respawn{id, find_safe_place(world, own)});
    }
  }
}

void brake_parked_vehicles(World& world) {
  for (const VehicleState& vehicle : world.state().vehicles) {
    if (vehicle.id != kVehicle && !seats_of(world.params(vehicle.model)).empty())
      world.set_input(vehicle.id, parked_input(vehicle));
  }
}

Input drive_to_goal(GoTo& order, const World& world) {
  const GoTo::Stage before = order.stage();
  const Input input = order.drive(world, kVehicle);
  if (order.stage() == GoTo::Stage::kArrived && before != GoTo::Stage::kArrived)
    log::info("arrived at {:.3f} s", static_cast<double>(world.tick()) * world.tick_seconds());
  return input;
}

// Throws if the driver gave up, and warns if it has yet to arrive.
void report_outcome(const GoTo& order, const VehicleState& vehicle) {
  const Vec2 goal = order.destination().at;
  if (order.stage() == GoTo::Stage::kFailed) {
    throw std::runtime_error(
        fmt::format("{},{} cannot be reached: {}", goal.x, goal.y, order.failure()));
  }
  if (order.stage() == GoTo::Stage::kArrived) return;
  log::warning("the run ended {:.0f} m from the goal; give it more --seconds",
               length(vehicle.body.position.xy() - goal));
}

}  // namespace

void run_drive(const DriveOptions& options) {
  const VehicleParams params = load_vehicle(options.vehicle);
  const InputScript script = options.inputs ? load_input_script(*options.inputs) : InputScript();
  World world(std::make_shared<const Level>(load_level(options.level, level_tables())),
              options.tick_rate);
  const ModelId model = world.add_model(params);
  world.apply(Spawn{kVehicle, model, start_of(options, world, model)});
  park_vehicles(world);

  const DriverSettings settings{.probe_angle_deg = options.probe_angle_deg};
  std::optional<Driver> driver;
  std::optional<Navigation> navigation;
  std::optional<GoTo> go_to;
  std::optional<LapTimer> lap_timer;
  std::optional<AiColumns> ai;
  if (options.to) {
    require_inside(world.level(), "--to", *options.to);
    navigation.emplace(world.compiled_level(), user_cache_folder());
    go_to.emplace(*navigation, Driver(1, nullptr, settings), Destination{.at = *options.to});
  } else if (options.ai) {
    const auto map = std::make_shared<const Atlas>(world.level());
    driver.emplace(1, map, settings).race(map->race_line());
  }
  if (options.ai) {
    lap_timer.emplace(world, *world.find(kVehicle));
    ai.emplace();
  }

  DamageResolver damage_resolver;
  catch_stop_signals();
  const std::string path = options.out == "-" ? standard_output_path() : options.out;
  check_outputs({{"--out", path, "the log of a drive", "time_s,x_m,y_m,z_m,"}});
  OutputFile out(path);
  out.write(log_line(LogLine::kHeader, world, *world.find(kVehicle), ai));
  out.write(log_line(LogLine::kRow, world, *world.find(kVehicle), ai));
  for (const Tick last = std::llround(options.seconds * options.tick_rate); world.tick() < last;) {
    if (stop_requested()) throw std::runtime_error("interrupted; nothing was written");
    const double time = static_cast<double>(world.tick()) / options.tick_rate;
    for (const Change& change : damage_resolver.resolve(world)) world.apply(change);
    for (const Command& command : respawn_fallen_and_reset(world)) {
      if (std::get<Respawn>(command.change).vehicle != kVehicle) continue;
      log::info("the vehicle was respawned at {:.3f} s", time);
      if (ai) ++ai->resets;
    }
    world.set_input(kVehicle, go_to    ? drive_to_goal(*go_to, world)
                              : driver ? driver->drive(world, kVehicle)
                                       : script.at(time));
    brake_parked_vehicles(world);
    world.step();
    if (const auto lap =
            lap_timer ? lap_timer->update(world, *world.find(kVehicle)) : std::nullopt) {
      ai->laps = lap_timer->laps();
      log::info("lap {}: {:.3f} s", ai->laps, *lap);
    }
    out.write(log_line(LogLine::kRow, world, *world.find(kVehicle), ai));
  }
  out.finish();
  if (go_to) report_outcome(*go_to, *world.find(kVehicle));
}

}  // namespace switchback
