#include "client/replica/correction/presenter.h"

#include <algorithm>
#include <cmath>

#include "client/replica/prediction/interpolation.h"
#include "common/core/scalar.h"
#include "common/gear/arms/tool_geometry.h"

namespace switchback {
namespace {

constexpr double kHitchClosingSpeed = 3;  // m/s, as in the simulation
constexpr double kHitchPlay = 0.002;      // m

TurretState between(const TurretState& from, const TurretState& to, double share) {
  return {static_cast<float>(wrap_angle(from.yaw + wrap_angle(to.yaw - from.yaw) * share)),
          static_cast<float>(from.pitch + (to.pitch - from.pitch) * share)};
}

ShownVehicle* find_shown(std::vector<ShownVehicle>& shown, VehicleId id) {
  const auto found = std::ranges::lower_bound(
      shown, id, {}, [](const ShownVehicle& each) { return each.state.id; });
  return found != shown.end() && found->state.id == id ? &*found : nullptr;
}

}  // namespace

const ShownVehicle* Presenter::find(VehicleId id) { return find_shown(shown_, id); }

void Presenter::update(Tick tick) {
  tick_ = tick;
  shown_.swap(shown_before_);
  shown_.clear();
  ghosts_.clear();
  auto before = shown_before_.begin();
  for (ReplicatedVehicle& vehicle : vehicles_) {
    drop_passed_samples(vehicle);
    const Sample* latest = vehicle.latest_sample(tick_ - 1);
    if (latest == nullptr) continue;
    ShownVehicle& shown = shown_.emplace_back();
    show(vehicle, *latest, shown);

    while (before != shown_before_.end() && before->state.id < vehicle.id) ++before;
    const bool continues = before != shown_before_.end() && before->state.id == vehicle.id &&
                           before->state.respawns == shown.state.respawns && !shown.teleported;
    shown.before = continues ? before->state : shown.state;
    vehicle.shown_history.put(tick_) = {shown.state.body.position, shown.state.respawns};
    if (shown.simulated) add_ghost(*vehicle.prediction, *latest);
  }
  close_hitches();
  close_holds();
}

// The vehicle as it was `lag` ticks ago. Its prediction serves as one more sample, at the present.
VehicleState Presenter::state_in_past(const ReplicatedVehicle& vehicle) const {
  const auto age_of = [&](Tick tick) { return static_cast<double>(tick_ - tick); };
  const auto next = std::ranges::find_if(
      vehicle.samples, [&](const Sample& sample) { return age_of(sample.tick) < vehicle.lag; });
  if (next == vehicle.samples.begin()) return next->state;
  const Sample& from = *std::prev(next);
  const VehicleState* to = next != vehicle.samples.end() ? &next->state : nullptr;
  const double to_age = to != nullptr ? age_of(next->tick) : 0;
  if (to == nullptr && vehicle.prediction) to = &vehicle.prediction->local;

  const double dt = world_.tick_seconds();
  const double elapsed = (age_of(from.tick) - vehicle.lag) * dt;
  if (to == nullptr || to->respawns != from.state.respawns) {
    VehicleState state = from.state;
    state.body = extrapolate(world_, from.state, elapsed);
    return state;
  }
  const double span = (age_of(from.tick) - to_age) * dt;
  const double share = span > 0 ? elapsed / span : 1;
  VehicleState state = share < 0.5 ? from.state : *to;
  state.body = interpolate(from.state.body, to->body, span, share);
  state.turret = between(from.state.turret, to->turret, share);
  if (from.state.arms.size() == to->arms.size()) {
    for (std::size_t i = 0; i < state.arms.size(); ++i)
      interpolate_tool(from.state.arms[i], to->arms[i], share, state.arms[i]);
  }
  return state;
}

void Presenter::drop_passed_samples(ReplicatedVehicle& vehicle) const {
  const Tick passed =
      std::min(vehicle.last_used_tick, tick_ - static_cast<Tick>(std::ceil(vehicle.lag)));
  while (vehicle.samples.size() > 1 && vehicle.samples[1].tick <= passed)
    vehicle.samples.pop_front();
}

void Presenter::show(const ReplicatedVehicle& vehicle, const Sample& latest,
                     ShownVehicle& shown) const {
  const Prediction* prediction = vehicle.prediction.get();
  shown.simulated = prediction != nullptr && vehicle.lag == 0;
  shown.lag = vehicle.lag * world_.tick_seconds();
  if (shown.simulated) {
    shown.state = prediction->local;
    shown.corrected_by = prediction->moved;
    shown.teleported = prediction->band == CorrectionBand::kTeleport;
  } else if (settings_.light) {
    shown.state = latest.state;
    shown.lag = static_cast<double>(tick_ - latest.tick) * world_.tick_seconds();
  } else {
    shown.state = state_in_past(vehicle);
  }
}

void Presenter::add_ghost(const Prediction& prediction, const Sample& latest) {
  const CorrectionSettings& settings = settings_.correction;
  if (!settings.draw_only && settings.ghosts == GhostKind::kNone) return;
  Ghost ghost{prediction.target, classify(prediction.local.body, prediction.target.body, settings)};
  // Otherwise every resting cone and crate would have a ghost.
  if (!settings.draw_only && ghost.state.asleep && ghost.band == CorrectionBand::kIgnore) return;
  if (settings.ghosts == GhostKind::kReceived) {
    ghost.state = latest.state;
    ghost.state.body.velocity = ghost.state.body.angular_velocity = {};  // it stands until the next
  }
  ghosts_.push_back(ghost);
}

// Rounding, interpolation and extrapolation each treat a body on its own, and so open a hitch.
void Presenter::close_hitches() {
  const auto state_of = [&](ReplicatedVehicle& vehicle) {
    ShownVehicle* shown = find_shown(shown_, vehicle.id);
    return shown != nullptr ? &shown->state : nullptr;
  };
  const auto is_towed = [](const ShownVehicle& each) { return each.state.tow.tug != kNoVehicle; };
  if (settings_.light || std::ranges::none_of(shown_, is_towed)) return;
  for (const auto& [tug, towed] : vehicles_.hitches_in_order(state_of)) {
    VehicleState& state = *state_of(*towed);
    const auto gap = hitch_gap(world_, *state_of(*tug), state);
    if (!gap) continue;
    const ShownVehicle* before = find_shown(shown_before_, towed->id);
    const bool just_hitched = before != nullptr && before->state.tow.tug != tug->id;
    const double closed = kHitchClosingSpeed * world_.tick_seconds();
    towed->hitch_slack = just_hitched ? length(*gap) : std::max(0.0, towed->hitch_slack - closed);
    state.body.position += *gap - clamp_length(*gap, towed->hitch_slack + kHitchPlay);
    towed->shown_history.put(tick_) = {state.body.position, state.respawns};
  }
}

// The same goes for a hold. There the tool is moved, since the load may be another player.
void Presenter::close_holds() {
  for (ShownVehicle& shown : shown_) {
    VehicleState& owner = shown.state;
    const std::vector<ArmParams>& params = world_.params(owner.model).arms;
    for (std::size_t i = 0; i < std::min(owner.arms.size(), params.size()); ++i) {
      ArmState& arm = owner.arms[i];
      const ShownVehicle* load =
          arm.hold && arm.hold->seated ? find_shown(shown_, arm.hold->load) : nullptr;
      if (load == nullptr) continue;
      const Vec3 seat = load->state.body.frame().to_world(widen(arm.hold->at));
      arm.place = narrow(owner.body.frame().to_local(seat) -
                         rotate(widen(arm.orientation), tool_center_point(params[i])));
    }
  }
}

}  // namespace switchback
