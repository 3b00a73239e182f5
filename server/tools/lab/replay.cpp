#include "server/tools/lab/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "common/core/error.h"
#include "common/platform/log.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"
#include "proto/archive/state_hash.h"
#include "proto/recording/reader.h"
#include "proto/values/game_values.h"
#include "server/modes/lap_judge.h"
#include "server/tools/lab/lap_recording.h"

namespace switchback {
namespace {

std::string summary_of(const Recording& recording) {
  std::size_t max_vehicles = 0;
  std::size_t commands = 0;
  std::uint64_t final_hash = 0;
  for (std::size_t i = 0; i < recording.segment_count(); ++i) {
    for (const RecordedTick& tick : recording.read_segment(i)) {
      if (tick.state) max_vehicles = std::max(max_vehicles, tick.state->vehicles.size());
      commands += tick.commands.size();
      final_hash = tick.hash;
    }
  }
  std::string models;
  for (const VehicleParams& model : recording.models()) {
    models += fmt::format("{}{}", models.empty() ? "" : ", ", printable(model.name));
  }
  const RecordingHeader& header = recording.header();
  const Tick ticks = recording.last_tick() - recording.first_tick();
  return fmt::format(
      "recorded by: Switchback {}, physics version {}\nlevel: {}\nmodels: {}\n"
      "ticks: {} to {} ({:.2f} s at {} Hz){}\nvehicles: at most {}\ncommands: {}\n"
      "final state hash: {:016x}\n",
      printable(header.product_version), header.physics_version, printable(recording.level()->name),
      models, recording.first_tick(), recording.last_tick(),
      static_cast<double>(ticks) / header.tick_rate, header.tick_rate,
      recording.complete() ? "" : ", cut short", max_vehicles, commands, final_hash);
}

World world_at_start(const Recording& recording) {
  World world(recording.level(), recording.header().tick_rate);
  for (const VehicleParams& model : recording.models()) world.add_model(model);
  const WorldState start = recording.read_segment(0).back().state.value_or(WorldState{});
  if (!std::ranges::all_of(start.vehicles, [&](const auto& one) { return world.fits(one); })) {
    throw InputError(
        fmt::format("{}: has a vehicle that does not fit its model", recording.path()));
  }
  world.restore(start);
  return world;
}

std::optional<Tick> first_difference(const Recording& recording, World& world,
                                     const std::function<void(const RecordedTick&)>& after_step) {
  for (std::size_t i = 0; i < recording.segment_count(); ++i) {
    for (const RecordedTick& tick : recording.read_segment(i)) {
      if (i > 0) {
        for (const Command& command : tick.commands) world.apply(command.change);
        for (const RecordedInput& applied : tick.inputs)
          world.set_input(applied.vehicle, applied.input);
        world.step();
        after_step(tick);
      }
      if (state_hash(world.state()) != tick.hash || (tick.state && *tick.state != world.state())) {
        return world.tick();
      }
    }
  }
  return std::nullopt;
}

std::optional<LapClaim> claim_of(const Recording& recording) {
  GameValues values;
  const std::vector<RecordedTick> start = recording.read_segment(0);
  for (const ValueChange& change : start.back().values) values.apply(change);
  return values.read<LapClaim>(kOfWorld);
}

// Nothing if the world has no such vehicle, or no course.
std::optional<LapJudge> judge_for(const World& world, const LapClaim& claim) {
  const Level& level = world.level();
  const VehicleState* vehicle = world.find(claim.vehicle);
  if (vehicle == nullptr || !level.course) return std::nullopt;
  return LapJudge(std::make_shared<const Racetrack>(*level.find_route(level.course->route),
                                                    level.course->checkpoints),
                  *vehicle, world.tick_rate());
}

// Empty if the claim holds.
std::string objection_to(const LapClaim& claim, const std::optional<LapJudge>& judge) {
  if (!judge || !judge->is_over()) return "the recording has no whole lap";
  constexpr std::array kFaults{"", "the lap misses a checkpoint", "the lap cuts the course",
                               "the vehicle is moved or changed from outside",
                               "the lap is too long"};
  if (judge->fault() != LapFault::kNone) return kFaults[number_of(judge->fault())];
  const std::int64_t time = judge->splits().back();
  return time == claim.milliseconds ? "" : "the lap takes " + lap_time_text(time);
}

}  // namespace

ReplayResult replay(const std::string& path, bool verify) {
  const Recording recording(path);
  const std::optional<LapClaim> claim = claim_of(recording);
  std::string summary = summary_of(recording);
  if (claim) summary += fmt::format("lap: {}\n", lap_time_text(claim->milliseconds));
  if (!verify) return {summary};
  if (recording.header().physics_version != physics_version()) {
    return {fmt::format("{}not verified: the physics version differs: {} in the file, {} here\n",
                        summary, recording.header().physics_version, physics_version()),
            false};
  }
  World world = world_at_start(recording);
  std::optional<LapJudge> judge = claim ? judge_for(world, *claim) : std::nullopt;
  const auto judge_step = [&](const RecordedTick& tick) {
    if (!judge || judge->is_over()) return;
    if (const VehicleState* vehicle = world.find(claim->vehicle)) {
      judge->update(*vehicle, changes_to(vehicle->id, tick.commands));
    } else {
      judge.reset();
    }
  };
  if (const std::optional<Tick> tick = first_difference(recording, world, judge_step)) {
    return {fmt::format("{}not verified: the state first differs at tick {}\n", summary, *tick),
            false};
  }
  if (!claim) return {summary + "verified: every tick simulates to the same bits\n"};
  if (const std::string objection = objection_to(*claim, judge); !objection.empty())
    return {fmt::format("{}not verified: {}\n", summary, objection), false};
  return {fmt::format("{}verified: every tick simulates to the same bits, and the lap takes {}\n",
                      summary, lap_time_text(claim->milliseconds))};
}

}  // namespace switchback
