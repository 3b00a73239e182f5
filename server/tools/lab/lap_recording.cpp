#include "server/tools/lab/lap_recording.h"

#include <fmt/core.h>

#include <stdexcept>

#include "common/core/error.h"
#include "common/program/version.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"
#include "common/vehicle/vehicle_params.h"
#include "proto/content/blob.h"
#include "proto/recording/recorder.h"
#include "proto/values/hud.h"
#include "server/modes/course.h"

namespace switchback {

void write_lap_recording(const std::string& path, const TrialLap& lap, ByteView level_blob,
                         ByteView vehicle_blob) {
  if (lap.physics_version != physics_version()) {
    throw InputError(fmt::format("the lap was driven with physics version {}, and this has {}",
                                 lap.physics_version, physics_version()));
  }
  World world(std::make_shared<const Level>(unpack_level(level_blob)), lap.tick_rate);
  world.add_model(unpack_vehicle(vehicle_blob));
  if (!world.level().course || !world.fits(lap.start))
    throw InputError("the lap does not fit its level or its vehicle");
  world.restore({lap.first_tick, {lap.start}});

  GameValues values;
  values.put(kOfWorld, LapClaim{lap.start.id, lap.milliseconds()});
  values.put(kOfWorld,
             hud::Card{.title = hud::CardLine{{"", {lap.driver}},
                                              hud::Text{"", {lap_time_text(lap.milliseconds())}}},
                       .timer = hud::Timer{lap.first_tick}});
  show_gantries(world.level(), values);

  Recorder recorder(path, {product_version(), lap.physics_version, lap.tick_rate}, level_blob,
                    false);
  recorder.add_model(vehicle_blob);
  recorder.set_drivers({{lap.start.id, lap.driver}});
  recorder.add_tick(world.state(), {}, {}, values.take_changes());
  for (auto next = lap.steps.begin(); world.tick() < lap.last_tick;) {
    std::vector<Command> commands;
    std::vector<RecordedInput> inputs;
    if (next != lap.steps.end() && next->tick == world.tick() + 1) {
      for (const Change& change : next->changes) {
        commands.push_back({next->tick, change});
        world.apply(change);
      }
      inputs.push_back({lap.start.id, next->input});
      world.set_input(lap.start.id, next->input);
      ++next;
    }
    world.step();
    recorder.add_tick(world.state(), commands, inputs);
  }
  if (!recorder.finish()) throw std::runtime_error(path + ": the recording is incomplete");
}

}  // namespace switchback
