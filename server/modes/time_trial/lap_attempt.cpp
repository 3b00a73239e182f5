#include "server/modes/time_trial/lap_attempt.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/assert.h"
#include "common/sim/physics_version.h"

namespace switchback {

// A body bounces on its springs once or twice a second, which a spline through these still shows.
constexpr int kGhostSamplesPerSecond = 6;

LapAttempt::LapAttempt(std::shared_ptr<const Racetrack> track, const World& world,
                       const VehicleState& before)
    : judge_(std::move(track), before, world.tick_rate()),
      lap_{.physics_version = physics_version(),
           .tick_rate = world.tick_rate(),
           .first_tick = world.tick() - 1,
           .last_tick = world.tick() - 1,
           .start = before},
      ticks_per_sample_(world.tick_rate() / kGhostSamplesPerSecond) {
  lap_.start.model = {};
  lap_.interval = static_cast<double>(ticks_per_sample_) * world.tick_seconds();
  add_sample(before.body.position, before.body.orientation, judge_.station());
}

void LapAttempt::update(const VehicleState& vehicle, std::span<const Command> commands) {
  std::vector<Change> changes = changes_to(vehicle.id, commands);
  judge_.update(vehicle, changes);
  ++lap_.last_tick;
  if (lap_.steps.empty() || !changes.empty() || vehicle.controls != lap_.steps.back().input)
    lap_.steps.push_back({lap_.last_tick, std::move(changes), vehicle.controls});
  if ((lap_.last_tick - lap_.first_tick) % ticks_per_sample_ == 0 && !judge_.is_over())
    add_sample(vehicle.body.position, vehicle.body.orientation, judge_.station());
}

TrialLap LapAttempt::finish(const VehicleState& vehicle, std::string driver) && {
  SB_ASSERT(judge_.is_over() && judge_.fault() == LapFault::kNone);
  lap_.driver = std::move(driver);
  lap_.splits = judge_.splits();
  lap_.lead = judge_.lead();
  // The last sample is not due yet, so the vehicle is taken to keep its velocity until then.
  const double due = static_cast<double>(lap_.path.size()) * lap_.interval - lap_.lead;
  const double past_line = due - static_cast<double>(lap_.milliseconds()) / 1000;
  const BodyState& body = vehicle.body;
  add_sample(body.position + body.velocity * (due - judge_.seconds()), body.orientation,
             judge_.station() + length(body.velocity) * past_line);
  return std::move(lap_);
}

void LapAttempt::add_sample(const Vec3& position, const Quat& orientation, double station) {
  if (!lap_.path.empty()) station = std::max(station, lap_.path.back().station);
  const Basis axes = Pose{position, orientation}.frame().axes;
  const Vec3 angles{std::atan2(axes.left.z, axes.up.z),
                    std::atan2(-axes.forward.z, length(axes.forward.xy())), heading(orientation)};
  lap_.path.push_back({position, angles * degrees(1), station});
}

}  // namespace switchback
