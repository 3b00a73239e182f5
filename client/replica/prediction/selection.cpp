#include "client/replica/prediction/selection.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kHysteresis = 1.25;
// Ticks of lag for each tick: while changing over, and while following the link.
constexpr double kChangeOverRate = 0.25;
constexpr double kDriftRate = 0.05;
constexpr double kLagForgetRate = 0.01;
// In seconds.
constexpr double kFirstSampleGap = 0.1;
constexpr double kUsualLag = 0.6;
constexpr double kMaxLag = 1;
// Meters of range in one tick. More is a respawn, across which there is no path to run along.
constexpr double kJumpDistance = 20;
// A sleeping vehicle ranks as if this many times as far, so that a field of cones crowds out no
// car.
constexpr double kSleepingRankFactor = 3;

struct Candidate {
  ReplicatedVehicle* vehicle = nullptr;
  bool jumped = false;
};

Candidate rank_vehicle(const SelectionContext& context, ReplicatedVehicle& vehicle) {
  const BodyState& focus = context.focus;
  const VehicleState& state = vehicle.samples.back().state;
  const BodyState& body = state.body;
  const Vec3 offset = body.position - focus.position;
  const double range = length(offset);
  const double approach = -dot(offset, body.velocity - focus.velocity);
  const double closing_speed = approach > 0 ? approach / range : 0;
  const PredictionSettings& settings = context.settings.prediction;
  const double favor = vehicle.near ? kHysteresis : 1;

  const Candidate candidate{
      &vehicle, vehicle.last_used_tick < 0 || std::abs(range - vehicle.range) > kJumpDistance};
  vehicle.rank = vehicle.exact ? -1 : range / favor * (state.asleep ? kSleepingRankFactor : 1);
  vehicle.range = range;
  // Early enough to have lost its lag by the time that it is near.
  const double lead_time =
      std::max(settings.near_time, vehicle.lag / kChangeOverRate / context.tick_rate);
  vehicle.near = vehicle.exact || simulates_all(context.settings) ||
                 range - closing_speed * lead_time < settings.near_distance * favor;
  return candidate;
}

// A body that is sent exactly, such as a ball, is only predicted well with all that may hit it.
void add_those_near_exact(const SelectionContext& context, std::span<const Candidate> candidates) {
  const double reach = context.settings.prediction.near_distance;
  for (const Candidate& exact : candidates) {
    if (!exact.vehicle->exact || exact.vehicle->range < reach / 3) continue;
    const Vec3& at = exact.vehicle->samples.back().state.body.position;
    for (const auto& [vehicle, jumped] : candidates) {
      const VehicleState& state = vehicle->samples.back().state;
      const double range = distance(state.body.position, at);
      if (state.asleep || range > reach * (vehicle->prediction ? kHysteresis : 1)) continue;
      vehicle->near = true;
      vehicle->rank = std::min(vehicle->rank, range);
    }
  }
}

// Just before a new sample comes, the one before it is at its oldest.
void measure_needed_lag(const SelectionContext& context, ReplicatedVehicle& vehicle,
                        const Sample& sample) {
  const double rate = context.tick_rate;
  // The long lag after a stall or an outage is soon forgotten.
  vehicle.needed_lag -= vehicle.needed_lag > kUsualLag * rate ? kChangeOverRate : kLagForgetRate;
  if (sample.tick <= vehicle.last_used_tick) return;
  const double age = vehicle.last_used_tick >= 0
                         ? static_cast<double>(context.tick - vehicle.last_used_tick)
                         : static_cast<double>(context.tick - sample.tick) + kFirstSampleGap * rate;
  if (age < kMaxLag * rate) vehicle.needed_lag = std::max(vehicle.needed_lag, age + 1);
}

// Gives each the best rank in its group, and puts them in that order.
void rank_by_group(std::size_t vehicle_count, std::vector<Candidate>& candidates) {
  std::vector<double> best(vehicle_count, INFINITY);
  for (const auto& [vehicle, jumped] : candidates) {
    best[vehicle->group] = std::min(best[vehicle->group], vehicle->rank);
  }
  for (const auto& [vehicle, jumped] : candidates) vehicle->rank = best[vehicle->group];
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    return std::tuple(each.vehicle->rank, each.vehicle->group, each.vehicle->id);
  });
}

double next_lag(const SelectionContext& context, std::span<const Candidate> group, bool near) {
  double lag = INFINITY;
  double needed = 0;
  bool all_predicted = true;
  bool any_predicted = false;
  for (const auto& [vehicle, jumped] : group) {
    if (!jumped) lag = std::min(lag, vehicle->lag);
    needed = std::max(needed, vehicle->needed_lag);
    all_predicted = all_predicted && vehicle->prediction;
    any_predicted = any_predicted || vehicle->prediction;
  }
  const bool has_exact = group.front().vehicle->rank < 0;
  const double wanted = near && (all_predicted || has_exact) ? 0 : needed;
  if (std::isinf(lag) || has_exact || context.settings.correction.draw_only) return wanted;
  return move_toward(lag, wanted, any_predicted ? kChangeOverRate : kDriftRate);
}

void update_group(const SelectionContext& context, std::span<const Candidate> group, bool near) {
  for (const auto& [vehicle, jumped] : group) {
    const Sample& sample = *vehicle->latest_sample(context.tick);
    measure_needed_lag(context, *vehicle, sample);
    vehicle->near = near;
    if (near && !vehicle->prediction && sample.tick > vehicle->last_used_tick) {
      vehicle->prediction = std::make_unique<Prediction>(context.history_span);
    }
  }
  const double lag = next_lag(context, group, near);
  const bool past_samples = std::ranges::any_of(group, [&](const Candidate& each) {
    return lag <
           static_cast<double>(context.tick + 1 - each.vehicle->latest_sample(context.tick)->tick);
  });
  for (const auto& [vehicle, jumped] : group) {
    vehicle->lag = lag;
    if (!near && !past_samples) vehicle->prediction.reset();
  }
}

}  // namespace

void choose_simulated(ReplicatedVehicles& vehicles, const SelectionContext& context) {
  std::vector<Candidate> candidates;
  candidates.reserve(vehicles.size());
  for (ReplicatedVehicle& vehicle : vehicles) {
    if (vehicle.latest_sample(context.tick) != nullptr)
      candidates.push_back(rank_vehicle(context, vehicle));
  }
  add_those_near_exact(context, candidates);
  rank_by_group(vehicles.size(), candidates);

  std::ptrdiff_t room = context.settings.prediction.max_simulated;
  for (auto next = candidates.begin(); next != candidates.end();) {
    const auto first = next;
    bool near = false;
    for (; next != candidates.end() && next->vehicle->group == first->vehicle->group; ++next) {
      near = near || next->vehicle->near;
    }
    if (near) room -= next - first;
    if (near && room < 0) near = first->vehicle->rank < 0 || simulates_all(context.settings);
    update_group(context, {first, next}, near);
  }
}

}  // namespace switchback
