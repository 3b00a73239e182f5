#include "common/gear/damage/damage_resolver.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/gear/guns/hitscan.h"
#include "common/level/rail_line.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kCrashGap = 0.1;        // s without an impact, after which the next is a new crash
constexpr double kRamMemory = 2;         // s
constexpr double kMaxPendingTime = 0.5;  // s for which slight damage waits for more
constexpr double kMinReportedDamage = 50;  // of damage, or of scrape
constexpr double kDentPerSpeed = 2;        // cm for each m/s
constexpr double kScrapePerSpeed = 16;
constexpr double kScrapePerMeter = 25;
constexpr double kPartMargin = 0.05;  // m, since a contact lies between two shapes

// The hard part that is at the point and faces the hit, or null.
const HardPartParams* hard_part_at(const VehicleParams& params, const HitPoint& at) {
  const auto found = std::ranges::find_if(params.hard_parts, [&](const HardPartParams& part) {
    return part.box.contains(to_body_frame(params.body, part.box.center_m), at.point,
                             kPartMargin) &&
           dot(normalized(part.facing), normalized(at.outward)) >=
               trig::cos(radians(part.within_deg));
  });
  return found != params.hard_parts.end() ? &*found : nullptr;
}

double damage_factor_of(const World& world, const VehicleState& victim, const HitEvent& hit) {
  const VehicleState* striker = hit.by_tool ? nullptr : world.find(hit.by);
  const HardPartParams* theirs =
      striker != nullptr ? hard_part_at(world.params(striker->model), hit.on_striker) : nullptr;
  const HardPartParams* own = hard_part_at(world.params(victim.model), hit.on_victim);
  return (theirs != nullptr ? theirs->damage_factor : 1) *
         (own != nullptr ? own->own_damage_factor : 1);
}

bool is_fair_hit(const DriverQueries& drivers, VehicleId by, VehicleId victim) {
  return by == kNoVehicle || !drivers.allows_damage || drivers.allows_damage(by, victim);
}

bool is_older(const World& world, Tick tick, double seconds) {
  return static_cast<double>(world.tick() - tick) * world.tick_seconds() > seconds;
}

double deviation(const VehicleState& vehicle, double from) {
  return std::abs(wrap_angle(heading(vehicle.body.orientation) - from));
}

template <class T>
T round_capped(double value, double max) {
  return static_cast<T>(std::round(std::min(value, max)));
}

// Away from the side of its box that the point is on, in the body's frame.
WreckScript script_away_from(const Box& chassis, const Vec3& point) {
  const double ahead = (point.x - chassis.center().x) / chassis.half_size().x;
  const double left = (point.y - chassis.center().y) / chassis.half_size().y;
  if (std::abs(ahead) > std::abs(left)) {
    return ahead > 0 ? WreckScript::kFlipForward : WreckScript::kFlipBackward;
  }
  return left > 0 ? WreckScript::kRollRight : WreckScript::kRollLeft;
}

// Of a vehicle that is on this rail, or has just left it: the route's hint for that place, or else
// one that suits the cause. `point` is where it was last hit.
WreckScript script_on_rail(const World& world, const VehicleState& vehicle, const RailState& rail,
                           WreckCause cause, const Vec3& point) {
  const RailLine* line = world.rail_line(rail);
  if (line == nullptr) return WreckScript::kNone;
  const double traveled = line->nearest(vehicle.body.position.xy(), rail.segment).along;
  const double along = rail.reverse ? line->length() - traveled : traveled;
  for (const WreckHint& hint : world.level().routes[rail.route].wreck_hints) {
    if (hint.reverse == rail.reverse && along >= hint.from && along <= hint.to) return hint.script;
  }
  if (cause == WreckCause::kSpunOut) return WreckScript::kSpinOut;
  if (cause == WreckCause::kDriverShot) {
    return rail.offset < 0 ? WreckScript::kVeerLeft : WreckScript::kVeerRight;
  }
  return script_away_from(world.spec(vehicle.model).chassis, point);
}

}  // namespace

std::span<const Change> DamageResolver::resolve(const World& world, const DriverQueries& drivers) {
  changes_.clear();
  wrecked_.clear();
  std::erase_if(crashes_,
                [&](const auto& crash) { return is_older(world, crash.second.last, kCrashGap); });
  for (const Event& event : world.events()) {
    const VehicleState* pad = event.type == EventType::kPad ? world.find(event.other) : nullptr;
    if (pad != nullptr && world.params(pad->model).pad.value_or(PadParams()).repairs)
      forget(event.vehicle);
  }
  // The world may have changed since the step.
  for (const HitEvent& hit : world.hits()) {
    const VehicleState* vehicle = world.find(hit.type == HitType::kShot ? hit.by : hit.victim);
    if (vehicle == nullptr) continue;
    const VehicleParams& params = world.params(vehicle->model);
    if (hit.type == HitType::kShot) {
      if (params.turret && params.turret->gun) resolve_shot(world, drivers, *vehicle);
    } else if (!params.damage || !is_fair_hit(drivers, hit.by, hit.victim) ||
               std::ranges::count(forgotten_, hit.victim) > 0) {
      continue;
    } else if (hit.type == HitType::kImpact) {
      resolve_impact(world, drivers, *vehicle, hit);
    } else if (hit.type == HitType::kScrape) {
      add_pending(world, *vehicle, hit, 0).scrape += kScrapePerMeter * hit.amount;
    } else {
      add_pending(world, *vehicle, hit, hit.amount / params.body.mass_kg);
    }
  }
  forgotten_.clear();
  flush_pending_damage(world);
  detect_spin_outs(world);
  return changes_;
}

void DamageResolver::forget(VehicleId vehicle) {
  pending_.erase(vehicle);
  rammed_.erase(vehicle);
  forgotten_.push_back(vehicle);
}

void DamageResolver::resolve_impact(const World& world, const DriverQueries& drivers,
                                    const VehicleState& victim, const HitEvent& hit) {
  const VehicleParams& params = world.params(victim.model);
  const DamageParams& damage = *params.damage;
  Crash& crash = crashes_[{victim.id, hit.by}];
  const double before = crash.impulse / params.body.mass_kg;
  crash = {crash.impulse + hit.amount, world.tick()};
  const double speed = crash.impulse / params.body.mass_kg;
  const double harmful = speed - std::clamp(damage.harmless_mps, before, speed);
  if (harmful > 0) add_pending(world, victim, hit, harmful * damage_factor_of(world, victim, hit));
  if (hit.rail && !rammed_.contains(victim.id)) {
    rammed_[victim.id] = {hit.by, world.tick(), std::nullopt, hit.rail};
  }
  if (hit.by == kNoVehicle) return;

  if (damage.knock_off_mps && speed >= *damage.knock_off_mps && drivers.is_manned(victim.id)) {
    wreck(world, victim, hit.by, WreckCause::kKnockedOff, hit.on_victim.point);
  }
  if (!damage.spin_out_deg || before > 0) return;
  std::optional<double> intended = heading(victim.body.orientation);
  if (!hit.rail)
    intended = drivers.intended_heading ? drivers.intended_heading(victim.id) : std::nullopt;
  // One that was turning around anyway has not been spun.
  if (intended && deviation(victim, *intended) < radians(*damage.spin_out_deg) / 2) {
    RecentRam& ram = rammed_[victim.id];
    ram = {hit.by, world.tick(), intended, ram.rail};
  }
}

void DamageResolver::resolve_shot(const World& world, const DriverQueries& drivers,
                                  const VehicleState& shooter) {
  const ShotResult shot = fire_gun(world, shooter, random_, drivers.is_manned);
  const Vec3 end = clamp_length(shot.end, 1e5);
  changes_.emplace_back(Shot{shooter.id, shot.hit != nullptr ? shot.hit->id : kNoVehicle, end});
  if (shot.hit == nullptr || !world.params(shot.hit->model).damage) return;
  if (!is_fair_hit(drivers, shooter.id, shot.hit->id)) return;
  if (shot.at_driver) {
    wreck(world, *shot.hit, shooter.id, WreckCause::kDriverShot, shot.on_hit.point);
  }
  const double impulse = world.params(shooter.model).turret->gun->blow_ns;
  add_pending(world, *shot.hit,
              {.type = HitType::kDirect, .by = shooter.id, .on_victim = shot.on_hit},
              impulse / world.params(shot.hit->model).body.mass_kg);
}

DamageResolver::PendingDamage& DamageResolver::add_pending(const World& world,
                                                           const VehicleState& victim,
                                                           const HitEvent& hit, double speed) {
  PendingDamage& pending =
      pending_.try_emplace(victim.id, PendingDamage{.since = world.tick()}).first->second;
  const double damage = kFullDamage * speed / world.params(victim.model).damage->wrecked_at_mps;
  // The dent goes where most of the damage was done.
  if (damage >= pending.damage) {
    pending.point = hit.on_victim.point;
    pending.by = hit.by;
  }
  pending.damage += damage;
  pending.depth += kDentPerSpeed * speed;
  pending.scrape += kScrapePerSpeed * speed;
  return pending;
}

void DamageResolver::flush_pending_damage(const World& world) {
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    const auto [id, pending] = *entry;
    if (std::max(pending.damage, pending.scrape) < kMinReportedDamage &&
        !is_older(world, pending.since, kMaxPendingTime)) {
      ++entry;
      continue;
    }
    entry = pending_.erase(entry);
    const VehicleState* victim = world.find(id);
    if (victim == nullptr) continue;
    AddDamage command{id, round_capped<std::uint16_t>(pending.damage, kFullDamage),
                      Dent::at(world.spec(victim->model).chassis, pending.point)};
    command.dent.depth = round_capped<std::uint8_t>(pending.depth, 255);
    command.dent.scrape = round_capped<std::uint8_t>(pending.scrape, 255);
    changes_.emplace_back(command);
    if (command.damage + (victim->condition ? victim->condition->damage : 0) >= kFullDamage) {
      wreck(world, *victim, pending.by, WreckCause::kDamage, pending.point);
    }
  }
}

void DamageResolver::detect_spin_outs(const World& world) {
  std::erase_if(rammed_, [&](const auto& ram) {
    return is_older(world, ram.second.at, kRamMemory) || world.find(ram.first) == nullptr;
  });
  for (const auto& [id, ram] : rammed_) {
    const VehicleState& victim = *world.find(id);
    const std::optional<DamageParams>& damage = world.params(victim.model).damage;
    if (ram.heading && damage && damage->spin_out_deg &&
        deviation(victim, *ram.heading) > radians(*damage->spin_out_deg)) {
      wreck(world, victim, ram.by, WreckCause::kSpunOut, {});
    }
  }
}

void DamageResolver::wreck(const World& world, const VehicleState& victim, VehicleId by,
                           WreckCause cause, const Vec3& point) {
  if (victim.is_wrecked() || std::ranges::count(wrecked_, victim.id) > 0) return;
  wrecked_.push_back(victim.id);
  Wreck change{victim.id, by, cause, WreckScript::kNone, victim.rail};
  if (const auto ram = rammed_.find(victim.id); !change.rail && ram != rammed_.end()) {
    change.rail = ram->second.rail;
  }
  if (change.rail) {
    change.script = script_on_rail(world, victim, *change.rail, cause, point);
  } else if (cause == WreckCause::kKnockedOff) {
    change.script = script_away_from(world.spec(victim.model).chassis, point);
  }
  changes_.emplace_back(change);
}

}  // namespace switchback
