#include "common/combat/referee.h"

#include <algorithm>
#include <cmath>

#include "common/combat/shooting.h"
#include "common/combat/wreck_choice.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

constexpr double kCrashGap = 0.1;     // s without an impact, after which the next is a new crash
constexpr double kRamMemory = 2;      // s
constexpr double kTallyTime = 0.5;    // s for which slight harm waits for more
constexpr double kWorthTelling = 50;  // of damage, or of scrape
constexpr double kDentPerSpeed = 2;   // cm for each m/s
constexpr double kScrapePerSpeed = 16;
constexpr double kScrapePerMeter = 25;
constexpr double kPartMargin = 0.05;  // m, since a contact lies between two shapes

// The hard part that is at the spot and faces the hit, or null.
const HardPartParams* hard_part_at(const VehicleParams& params, const Spot& spot) {
  const auto found = std::ranges::find_if(params.hard_parts, [&](const HardPartParams& part) {
    return box_of(params.body, part.box).grown(kPartMargin).contains({spot.point, spot.point}) &&
           dot(normalized(part.facing), normalized(spot.outward)) >=
               trig::cos(radians(part.within_deg));
  });
  return found != params.hard_parts.end() ? &*found : nullptr;
}

double factor_of(const World& world, const VehicleState& victim, const Blow& blow) {
  const VehicleState* striker = blow.by_tool ? nullptr : world.find(blow.by);
  const HardPartParams* theirs =
      striker != nullptr ? hard_part_at(world.params(striker->model), blow.on_striker) : nullptr;
  const HardPartParams* own = hard_part_at(world.params(victim.model), blow.on_victim);
  return (theirs != nullptr ? theirs->damage_factor : 1) *
         (own != nullptr ? own->own_damage_factor : 1);
}

bool counts(const Crews& crews, VehicleId by, VehicleId victim) {
  return by == kNoVehicle || !crews.is_fair || crews.is_fair(by, victim);
}

bool is_older(const World& world, Tick tick, double seconds) {
  return static_cast<double>(world.tick() - tick) * world.tick_seconds() > seconds;
}

double deviation(const VehicleState& vehicle, double from) {
  return std::abs(wrap_angle(heading(vehicle.body.orientation) - from));
}

template <class T>
T rounded(double value, double most) {
  return static_cast<T>(std::round(std::min(value, most)));
}

}  // namespace

std::span<const Change> Referee::judge(const World& world, const Crews& crews) {
  verdicts_.clear();
  wrecked_.clear();
  std::erase_if(crashes_,
                [&](const auto& crash) { return is_older(world, crash.second.last, kCrashGap); });
  // The world may have changed since the step.
  for (const Blow& blow : world.blows()) {
    const VehicleState* vehicle = world.find(blow.type == BlowType::kShot ? blow.by : blow.victim);
    if (vehicle == nullptr) continue;
    const VehicleParams& params = world.params(vehicle->model);
    if (blow.type == BlowType::kShot) {
      if (params.turret && params.turret->gun) judge_shot(world, crews, *vehicle);
    } else if (!params.damage || !counts(crews, blow.by, blow.victim) ||
               std::ranges::count(forgotten_, blow.victim) > 0) {
      continue;
    } else if (blow.type == BlowType::kImpact) {
      judge_impact(world, crews, *vehicle, blow);
    } else if (blow.type == BlowType::kScrape) {
      count(world, *vehicle, blow, 0).scrape += kScrapePerMeter * blow.amount;
    } else {
      count(world, *vehicle, blow, blow.amount / params.body.mass_kg);
    }
  }
  forgotten_.clear();
  settle_tallies(world);
  watch_the_rammed(world);
  return verdicts_;
}

void Referee::forget(VehicleId vehicle) {
  tallies_.erase(vehicle);
  rams_.erase(vehicle);
  forgotten_.push_back(vehicle);
}

void Referee::judge_impact(const World& world, const Crews& crews, const VehicleState& victim,
                           const Blow& blow) {
  const VehicleParams& params = world.params(victim.model);
  const DamageParams& damage = *params.damage;
  Crash& crash = crashes_[{victim.id, blow.by}];
  const double before = crash.impulse / params.body.mass_kg;
  crash = {crash.impulse + blow.amount, world.tick()};
  const double speed = crash.impulse / params.body.mass_kg;
  const double harmful = speed - std::clamp(damage.harmless_mps, before, speed);
  if (harmful > 0) count(world, victim, blow, harmful * factor_of(world, victim, blow));
  if (blow.rail && !rams_.contains(victim.id)) {
    rams_[victim.id] = {blow.by, world.tick(), std::nullopt, blow.rail};
  }
  if (blow.by == kNoVehicle) return;

  if (damage.knock_off_mps && speed >= *damage.knock_off_mps && crews.is_manned(victim.id)) {
    wreck(world, victim, blow.by, WreckCause::kKnockedOff, blow.on_victim.point);
  }
  if (!damage.spin_out_deg || before > 0) return;
  std::optional<double> intended = heading(victim.body.orientation);
  if (!blow.rail)
    intended = crews.intended_heading ? crews.intended_heading(victim.id) : std::nullopt;
  // One that was turning around anyway has not been spun.
  if (intended && deviation(victim, *intended) < radians(*damage.spin_out_deg) / 2) {
    Ram& ram = rams_[victim.id];
    ram = {blow.by, world.tick(), intended, ram.rail};
  }
}

void Referee::judge_shot(const World& world, const Crews& crews, const VehicleState& shooter) {
  const ShotResult shot = fire_gun(world, shooter, random_, crews.is_manned);
  const Vec3 end = clamp_length(shot.end, 1e5);
  verdicts_.emplace_back(Shot{shooter.id, shot.hit != nullptr ? shot.hit->id : kNoVehicle, end});
  if (shot.hit == nullptr || !world.params(shot.hit->model).damage) return;
  if (!counts(crews, shooter.id, shot.hit->id)) return;
  if (shot.at_driver) {
    wreck(world, *shot.hit, shooter.id, WreckCause::kDriverShot, shot.spot.point);
  }
  const double blow = world.params(shooter.model).turret->gun->blow_ns;
  count(world, *shot.hit, {.type = BlowType::kWound, .by = shooter.id, .on_victim = shot.spot},
        blow / world.params(shot.hit->model).body.mass_kg);
}

Referee::Tally& Referee::count(const World& world, const VehicleState& victim, const Blow& blow,
                               double speed) {
  Tally& tally = tallies_.try_emplace(victim.id, Tally{.since = world.tick()}).first->second;
  const double damage = kFullDamage * speed / world.params(victim.model).damage->wrecked_at_mps;
  // The mark goes where most of the harm was done.
  if (damage >= tally.damage) {
    tally.point = blow.on_victim.point;
    tally.by = blow.by;
  }
  tally.damage += damage;
  tally.depth += kDentPerSpeed * speed;
  tally.scrape += kScrapePerSpeed * speed;
  return tally;
}

void Referee::settle_tallies(const World& world) {
  for (auto entry = tallies_.begin(); entry != tallies_.end();) {
    const auto [id, tally] = *entry;
    if (std::max(tally.damage, tally.scrape) < kWorthTelling &&
        !is_older(world, tally.since, kTallyTime)) {
      ++entry;
      continue;
    }
    entry = tallies_.erase(entry);
    const VehicleState* victim = world.find(id);
    if (victim == nullptr) continue;
    Harm harm{id, rounded<std::uint16_t>(tally.damage, kFullDamage),
              Dent::at(world.outline(victim->model).chassis, tally.point)};
    harm.dent.depth = rounded<std::uint8_t>(tally.depth, 255);
    harm.dent.scrape = rounded<std::uint8_t>(tally.scrape, 255);
    verdicts_.emplace_back(harm);
    if (harm.damage + (victim->condition ? victim->condition->damage : 0) >= kFullDamage) {
      wreck(world, *victim, tally.by, WreckCause::kDamage, tally.point);
    }
  }
}

void Referee::watch_the_rammed(const World& world) {
  std::erase_if(rams_, [&](const auto& ram) {
    return is_older(world, ram.second.at, kRamMemory) || world.find(ram.first) == nullptr;
  });
  for (const auto& [id, ram] : rams_) {
    const VehicleState& victim = *world.find(id);
    const std::optional<DamageParams>& damage = world.params(victim.model).damage;
    if (ram.heading && damage && damage->spin_out_deg &&
        deviation(victim, *ram.heading) > radians(*damage->spin_out_deg)) {
      wreck(world, victim, ram.by, WreckCause::kSpunOut, {});
    }
  }
}

void Referee::wreck(const World& world, const VehicleState& victim, VehicleId by, WreckCause cause,
                    const Vec3& point) {
  if (victim.is_wrecked() || std::ranges::count(wrecked_, victim.id) > 0) return;
  wrecked_.push_back(victim.id);
  Wreck verdict{victim.id, by, cause, WreckScript::kNone, victim.rail};
  if (const auto ram = rams_.find(victim.id); !verdict.rail && ram != rams_.end()) {
    verdict.rail = ram->second.rail;
  }
  if (verdict.rail) {
    verdict.script = rail_wreck(world, victim, *verdict.rail, cause, point);
  } else if (cause == WreckCause::kKnockedOff) {
    verdict.script = thrown_from(world.outline(victim.model).chassis, point);
  }
  verdicts_.emplace_back(verdict);
}

}  // namespace switchback
