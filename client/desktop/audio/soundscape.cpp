#include "client/desktop/audio/soundscape.h"

#include "client/desktop/audio/vehicle_sound.h"
#include "client/desktop/effects/scrapes.h"
#include "common/core/scalar.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop::audio {
namespace {

constexpr double kSamplePeriod = 0.012;  // s at least, so that a high tick rate costs no more
// One crash can be reported again: by the server, or after a correction has undone it. So for this
// many seconds, the same two bodies sound again only if they hit twice as hard.
constexpr double kSameCrashSeconds = 0.4;
constexpr double kMaxEventAge = 3;       // s
constexpr double kFullEnergy = 200e3;    // J: a car into a wall at 60 km/h
constexpr double kMaxCameraSpeed = 150;  // m/s; any faster is a cut
constexpr double kCameraLag = 0.15;      // s

// The cube root fits a nudge and a crash on one scale.
double strength_of(double energy) { return saturate(std::cbrt(energy / kFullEnergy)); }

Impact impact_of(const ShownTick& shown, const Event& event) {
  double inverse_mass = 0;
  std::optional<double> lightest;
  for (const VehicleId id : {event.vehicle, event.other}) {
    const ShownVehicle* vehicle = shown.find(id);
    if (vehicle == nullptr || shown.world->spec(vehicle->state.model).anchored) continue;
    const double mass = shown.world->params(vehicle->state.model).body.mass_kg;
    inverse_mass += 1 / mass;
    lightest = std::min(mass, lightest.value_or(mass));
  }
  Impact impact{event.position};
  impact.mass = lightest.value_or(impact.mass);
  // What the impulse takes out of the motion.
  const double energy = square(event.impulse) * (lightest ? inverse_mass : 1 / impact.mass) / 2;
  impact.strength = strength_of(energy);
  return impact;
}

}  // namespace

void Soundscape::on_tick(const ShownTick& shown, double now) {
  for (const Event& event : shown.events) on_event(shown, event, now);
  if (now < next_sample_) return;
  next_sample_ = now + kSamplePeriod;
  for (const ShownVehicle& vehicle : shown.vehicles) {
    const bool near =
        distance(vehicle.state.body.position, listener_.frame.origin) <= kVehicleAudibleRange;
    if (near || vehicle.state.id == followed_) sample_vehicle(shown, vehicle.state, now);
  }
  landings_.drop_stale(now);
}

void Soundscape::sample_vehicle(const ShownTick& shown, const VehicleState& state, double now) {
  const World& world = *shown.world;
  const bool occupied =
      std::ranges::find(shown.players, state.id, &PlayerView::vehicle) != shown.players.end();
  if (state.asleep) {
    propagation_.emit(sound_of(world, state, occupied), now);
    return;
  }
  const Telemetry telemetry = world.inspect(state);
  VehicleSound sound = sound_of(world, state, telemetry);
  for (const Scrape& scrape : scrapes_of(shown, state)) {
    sound.ground.scrape = std::max(sound.ground.scrape, scrape.force);
  }
  propagation_.emit(sound, now);
  if (const std::optional<Landing> landing = landings_.update(state, telemetry, now)) {
    const double mass = world.params(state.model).body.mass_kg;
    propagation_.emit(
        Impact{landing->position, strength_of(mass * square(landing->speed) / 2), mass, true}, now);
  }
}

void Soundscape::on_server_events(const Replica& replica, std::span<const Event> events,
                                  double now) {
  const ShownTick shown = shown_by(replica);
  // Then the server's collisions are those of ghosts.
  if (replica.correction().draw_only || shown.world == nullptr) return;
  for (const Event& event : events) on_event(shown, event, now);
}

void Soundscape::on_gauges(std::span<const hud::Gauge> gauges) {
  alarm_.tension = 0;
  std::set<VehicleId> alerted;
  for (const hud::Gauge& gauge : gauges) {
    if (gauge.alarm == hud::Alarm::kTension)
      alarm_.tension = std::max(alarm_.tension, gauge.percent / 100.0);
    if (gauge.alarm != hud::Alarm::kAlert) continue;
    alerted.insert(gauge.vehicle);
    alarm_.stings += alerted_.contains(gauge.vehicle) ? 0 : 1;
  }
  alerted_ = std::move(alerted);
}

void Soundscape::on_event(const ShownTick& shown, const Event& event, double now) {
  const auto seconds = [&](Tick from, Tick to) {
    return static_cast<double>(to - from) * shown.world->tick_seconds();
  };
  const double age = seconds(event.tick, shown.tick);
  if (std::abs(age) > kMaxEventAge) return;
  if (event.type != EventType::kCollision) return on_shot_or_wreck(shown, event, now);
  while (!recent_collisions_.empty() &&
         seconds(recent_collisions_.front().tick, shown.tick) > kMaxEventAge + kSameCrashSeconds) {
    recent_collisions_.pop_front();
  }
  const Collision collision{std::minmax(event.vehicle, event.other), event.tick, event.impulse};
  const auto is_same = [&](const Collision& known) {
    return known.between == collision.between && collision.impulse < 2 * known.impulse &&
           std::abs(seconds(known.tick, collision.tick)) <= kSameCrashSeconds;
  };
  if (std::ranges::any_of(recent_collisions_, is_same)) return;
  recent_collisions_.push_back(collision);
  // A far vehicle is shown in the past, and its sound sets out when the crash is seen.
  const ShownVehicle* vehicle = shown.find(event.vehicle);
  propagation_.emit(impact_of(shown, event), now - age + (vehicle != nullptr ? vehicle->lag : 0));
}

// A shot and a wreck sound like the crash of something small and of something large.
void Soundscape::on_shot_or_wreck(const ShownTick& shown, const Event& event, double now) {
  const ShownVehicle* vehicle = shown.find(event.vehicle);
  if (vehicle == nullptr) return;
  const VehicleParams& params = shown.world->params(vehicle->state.model);
  const Vec3& at = vehicle->state.body.position;
  if (event.type == EventType::kWreck)
    propagation_.emit(Impact{at, 1, 4 * params.body.mass_kg, false}, now);
  if (event.type == EventType::kShot && params.turret && params.turret->gun) {
    const double blow = params.turret->gun->blow_ns;
    propagation_.emit(Impact{at, strength_of(4 * blow), std::max(blow / 10, 1.0), false}, now);
  }
}

void Soundscape::on_camera(const ShownTick& shown, const Frame& eye, VehicleId followed,
                           double now) {
  const double elapsed = now - last_frame_.value_or(now);
  last_frame_ = now;
  followed_ = followed;
  if (const ShownVehicle* vehicle = shown.find(followed)) {
    from_followed_ = eye.origin - vehicle->pose(shown.fraction).position;
  } else if (elapsed > 0) {
    const Vec3 velocity = (eye.origin - listener_.frame.origin) / elapsed;
    listener_.velocity =
        mix(listener_.velocity, length(velocity) < kMaxCameraSpeed ? velocity : Vec3{},
            saturate(elapsed / kCameraLag));
  }
  listener_.frame = eye;
}

AudibleSounds Soundscape::listen(const ShownTick& shown, double now) {
  if (const ShownVehicle* vehicle = shown.find(followed_)) {
    listener_.frame.origin = vehicle->pose(shown.fraction).position + from_followed_;
    listener_.velocity = vehicle->state.body.velocity;
  }
  AudibleSounds heard = propagation_.listen(listener_, now);
  heard.alarm = alarm_;
  return heard;
}

}  // namespace switchback::desktop::audio
