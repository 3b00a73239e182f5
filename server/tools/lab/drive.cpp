#include "server/tools/lab/drive.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>

#include "common/ai/driver.h"
#include "common/ai/driving_map.h"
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
#include "server/tools/lab/go_to_run.h"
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

Driver course_driver(const World& world, const DriverSettings& settings) {
  const auto driving_map = std::make_shared<const DrivingMap>(world.shared_level());
  Driver driver(1, driving_map, settings);
  driver.follow_line(driving_map->course_line());
  return driver;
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
  std::optional<GoToRun> go_to;
  std::optional<LapTimer> lap_timer;
  std::optional<AiColumns> ai;
  if (options.to) {
    require_inside(world.level(), "--to", *options.to);
    go_to.emplace(world.level(), *options.to, settings);
  } else if (options.ai) {
    driver = course_driver(world, settings);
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
  out.write(log_header(world, *world.find(kVehicle), ai));
  out.write(log_row(world, *world.find(kVehicle), ai));
  for (const Tick last = std::llround(options.seconds * options.tick_rate); world.tick() < last;) {
    if (stop_requested()) throw std::runtime_error("interrupted; nothing was written");
    const double time = static_cast<double>(world.tick()) / options.tick_rate;
    for (const Change& verdict : damage_resolver.resolve(world)) world.apply(verdict);
    for (const Command& command : respawn_fallen_and_reset(world)) {
      if (std::get<Respawn>(command.change).vehicle != kVehicle) continue;
      log::info("the vehicle was respawned at {:.3f} s", time);
      if (ai) ++ai->resets;
    }
    world.set_input(kVehicle, go_to    ? go_to->drive(world, kVehicle)
                              : driver ? driver->drive(world, kVehicle)
                                       : script.at(time));
    brake_parked_vehicles(world);
    world.step();
    if (const auto lap =
            lap_timer ? lap_timer->update(world, *world.find(kVehicle)) : std::nullopt) {
      ai->laps = lap_timer->laps();
      log::info("lap {}: {:.3f} s", ai->laps, *lap);
    }
    out.write(log_row(world, *world.find(kVehicle), ai));
  }
  out.finish();
  if (go_to) go_to->report_outcome(world, kVehicle);
}

}  // namespace switchback
