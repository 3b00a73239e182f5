#include "client/desktop/replay/replay_session.h"

#include <algorithm>
#include <set>

namespace switchback::desktop {
namespace {

// In seconds. A machine that cannot keep up plays more slowly, and still answers its keys.
constexpr double kMaxAdvance = 0.1;

}  // namespace

void ReplaySession::advance(double elapsed) {
  if (paused_) return;
  fraction_ += std::min(elapsed, kMaxAdvance) * speed() * player_.world().tick_rate();
  while (fraction_ > 1) {
    const double left = fraction_ - 1;
    if (!play_tick()) {
      fraction_ = 1;
      paused_ = true;
      return;
    }
    fraction_ = 0;
    soundscape_.on_tick(shown(), seconds());
    soundscape_.on_gauges(hud_values().all<hud::Gauge>());
    fraction_ = left;
  }
}

bool ReplaySession::play_tick() {
  const Tick before = player_.tick();
  ended_ = !player_.step();
  if (ended_) return false;
  if (player_.tick() != before + 1) on_time_jump();
  ShownTick now = player_.shown();
  now.values = &player_.values();
  const ShownVehicle* followed = now.find(followed_vehicle());
  effects_.advance(
      now, free_eye_.value_or(followed != nullptr ? followed->state.body.position : Vec3{}));
  return true;
}

void ReplaySession::on_time_jump() {
  ++jump_count_;
  ended_ = false;
  fraction_ = 1;
  effects_ = {};
  soundscape_ = {};
}

void ReplaySession::toggle_pause() {
  paused_ = !paused_;
  const Recording& recording = player_.recording();
  if (!paused_ && (ended_ || player_.tick() == recording.last_tick())) seek(recording.first_tick());
}

void ReplaySession::change_speed(int steps) {
  speed_ = static_cast<std::size_t>(
      std::clamp(static_cast<int>(speed_) + steps, 0, static_cast<int>(kSpeeds.size()) - 1));
}

void ReplaySession::seek(Tick tick) {
  player_.seek(tick);
  const Tick target = player_.tick();
  player_.seek(target - static_cast<Tick>(kPreroll * player_.world().tick_rate()));
  on_time_jump();
  while (player_.tick() < target && play_tick()) {
  }
}

void ReplaySession::step(bool forward) {
  paused_ = true;
  if (!forward) {
    seek(player_.tick_before());
    return;
  }
  if (fraction_ == 1) play_tick();
  fraction_ = 1;
  soundscape_ = {};
}

void ReplaySession::scrub(Tick tick) {
  paused_ = true;
  if (tick == player_.tick()) return;
  player_.seek(tick);
  on_time_jump();
}

HudValues ReplaySession::hud_values() {
  return {player_.values(), 0, followed_vehicle(), player_.tick(), player_.world().tick_seconds()};
}

double ReplaySession::seconds() const {
  return (static_cast<double>(player_.tick() - 1) + fraction_) * player_.world().tick_seconds();
}

bool ReplaySession::is_prop(VehicleId vehicle) const {
  const World& world = player_.world();
  return world.spec(world.find(vehicle)->model).is_prop;
}

std::vector<VehicleId> ReplaySession::vehicle_list() const {
  const ShownTick now = shown();
  std::set<VehicleId> driven;
  for (const PlayerView& player : now.players) driven.insert(player.vehicle);
  std::vector<VehicleId> all;
  for (const ShownVehicle& vehicle : now.vehicles) all.push_back(vehicle.state.id);
  std::ranges::stable_partition(all, [&](VehicleId id) { return !is_prop(id); });
  std::ranges::stable_partition(all, [&](VehicleId id) { return driven.contains(id); });
  return all;
}

VehicleId ReplaySession::followed_vehicle() const {
  if (player_.world().find(chosen_) != nullptr) return chosen_;
  for (const PlayerView& driver : shown().players) {
    if (driver.name == own_name_ && player_.world().find(driver.vehicle) != nullptr)
      return driver.vehicle;
  }
  const std::vector<VehicleId> all = vehicle_list();
  return all.empty() || is_prop(all.front()) ? kNoVehicle : all.front();
}

void ReplaySession::follow_next(bool forward) {
  std::vector<VehicleId> all = vehicle_list();
  std::erase_if(all, [&](VehicleId id) { return is_prop(id); });
  if (all.empty()) return;
  if (!forward) std::ranges::reverse(all);
  const auto present = std::ranges::find(all, followed_vehicle());
  chosen_ = all.end() - present > 1 ? present[1] : all.front();
}

void ReplaySession::on_camera(const Frame& eye, bool flies) {
  free_eye_ = flies ? std::optional(eye.origin) : std::nullopt;
  soundscape_.on_camera(shown(), eye, flies ? kNoVehicle : followed_vehicle(), seconds());
}

// Sound travels in the recording's time, so a far crash is as late in slow motion as it looks.
audio::AudibleSounds ReplaySession::listen() {
  return paused_ ? audio::AudibleSounds{} : soundscape_.listen(shown(), seconds());
}

}  // namespace switchback::desktop
