#include "client/desktop/replay/screening.h"

#include <algorithm>
#include <set>

#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

// In seconds. A machine that cannot keep up plays more slowly, and still answers its keys.
constexpr double kLongestAdvance = 0.1;

}  // namespace

void Screening::advance(double elapsed) {
  if (paused_) return;
  fraction_ += std::min(elapsed, kLongestAdvance) * speed() * reel_.world().tick_rate();
  while (fraction_ > 1) {
    const double left = fraction_ - 1;
    if (!play_tick()) {
      fraction_ = 1;
      paused_ = true;
      return;
    }
    fraction_ = 0;
    soundscape_.note_tick(shown(), seconds());
    fraction_ = left;
  }
}

bool Screening::play_tick() {
  const Tick before = reel_.tick();
  ended_ = !reel_.step();
  if (ended_) return false;
  if (reel_.tick() != before + 1) cut();
  const ShownTick now = reel_.shown();
  const ShownVehicle* followed = now.find(subject());
  effects_.advance(
      now, free_eye_.value_or(followed != nullptr ? followed->state.body.position : Vec3{}));
  return true;
}

void Screening::cut() {
  ++cuts_;
  ended_ = false;
  fraction_ = 1;
  effects_ = {};
  soundscape_ = {};
}

void Screening::toggle_pause() {
  paused_ = !paused_;
  const Recording& recording = reel_.recording();
  if (!paused_ && (ended_ || reel_.tick() == recording.last_tick())) seek(recording.first_tick());
}

void Screening::change_speed(int steps) {
  speed_ = static_cast<std::size_t>(
      std::clamp(static_cast<int>(speed_) + steps, 0, static_cast<int>(kSpeeds.size()) - 1));
}

void Screening::seek(Tick tick) {
  reel_.seek(tick);
  const Tick target = reel_.tick();
  reel_.seek(target - static_cast<Tick>(kLeadIn * reel_.world().tick_rate()));
  cut();
  while (reel_.tick() < target && play_tick()) {
  }
}

void Screening::step(bool forward) {
  paused_ = true;
  if (!forward) {
    seek(reel_.tick_before());
    return;
  }
  if (fraction_ == 1) play_tick();
  fraction_ = 1;
  soundscape_ = {};
}

void Screening::scrub(Tick tick) {
  paused_ = true;
  if (tick == reel_.tick()) return;
  reel_.seek(tick);
  cut();
}

double Screening::seconds() const {
  return (static_cast<double>(reel_.tick() - 1) + fraction_) * reel_.world().tick_seconds();
}

bool Screening::is_loose(VehicleId vehicle) const {
  const World& world = reel_.world();
  return std::holds_alternative<LooseParams>(world.params(world.find(vehicle)->model).kind);
}

std::vector<VehicleId> Screening::cast() const {
  const ShownTick now = shown();
  std::set<VehicleId> driven;
  for (const PlayerView& player : now.players) driven.insert(player.vehicle);
  std::vector<VehicleId> all;
  for (const ShownVehicle& vehicle : now.vehicles) all.push_back(vehicle.state.id);
  std::ranges::stable_partition(all, [&](VehicleId id) { return !is_loose(id); });
  std::ranges::stable_partition(all, [&](VehicleId id) { return driven.contains(id); });
  return all;
}

VehicleId Screening::subject() const {
  if (reel_.world().find(chosen_) != nullptr) return chosen_;
  const std::vector<VehicleId> all = cast();
  return all.empty() || is_loose(all.front()) ? kNoVehicle : all.front();
}

void Screening::follow_next(bool forward) {
  std::vector<VehicleId> all = cast();
  std::erase_if(all, [&](VehicleId id) { return is_loose(id); });
  if (all.empty()) return;
  if (!forward) std::ranges::reverse(all);
  const auto present = std::ranges::find(all, subject());
  chosen_ = all.end() - present > 1 ? present[1] : all.front();
}

void Screening::note_camera(const Frame& eye, bool flies) {
  free_eye_ = flies ? std::optional(eye.origin) : std::nullopt;
  soundscape_.note_camera(shown(), eye, flies ? kNoVehicle : subject(), seconds());
}

// Sound travels in the recording's time, so a far crash is as late in slow motion as it looks.
audio::Heard Screening::listen() {
  return paused_ ? audio::Heard{} : soundscape_.listen(shown(), seconds());
}

}  // namespace switchback::desktop
