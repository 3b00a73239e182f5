#include "server/modes/salvage/revival.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "server/authority/authority.h"
#include "server/modes/salvage/crew/rescue.h"

namespace switchback {

constexpr double kHelpingSpeed = 2;  // m/s, at most
constexpr double kLostPackAge = 8;   // s

Revival::Revival(Authority& authority) : authority_(authority), world_(authority.world()) {}

int Revival::update(std::span<const VehicleId> crew) {
  follow_packs();
  std::map<VehicleId, WreckProgress> open;
  int revived = 0;
  for (const VehicleId id : crew) {
    const VehicleState* wreck = find_wreck(world_, id);
    if (wreck == nullptr) continue;
    WreckProgress next = wrecks_[id];
    const int helpers = count_helpers(*wreck, crew);
    next.progress += helpers * world_.tick_seconds() / kSeconds;
    next.age += helpers == 0 ? world_.tick_seconds() : 0;
    if (next.progress < 1) {
      open.emplace(id, next);
    } else {
      authority_.apply(Repair{id});
      ++revived;
    }
  }
  wrecks_ = std::move(open);
  return revived;
}

bool Revival::is_beside(const VehicleState& helper, const VehicleState& wreck) const {
  return distance(helper.body.position, wreck.body.position) <
         world_.spec(helper.model).radius + world_.spec(wreck.model).radius + kHelpingGap;
}

int Revival::count_helpers(const VehicleState& wreck, std::span<const VehicleId> crew) const {
  const auto helps = [&](VehicleId id) {
    const VehicleState* helper = find_running(world_, id);
    return helper != nullptr && length(helper->body.velocity) < kHelpingSpeed &&
           is_beside(*helper, wreck);
  };
  const auto mends = [&](const Pack& pack) { return pack.arrived && pack.wreck == wreck.id; };
  return static_cast<int>(std::ranges::count_if(crew, helps) +
                          std::ranges::count_if(packs_, mends));
}

// One that has come to its wreck counts from then on, wherever it bounces.
void Revival::follow_packs() {
  std::erase_if(packs_, [&](Pack& pack) {
    const VehicleState* vehicle = world_.find(pack.vehicle);
    const VehicleState* wreck = find_wreck(world_, pack.wreck);
    const bool is_needed = vehicle != nullptr && wreck != nullptr;
    pack.age += world_.tick_seconds();
    pack.arrived = is_needed && (pack.arrived || is_beside(*vehicle, *wreck));
    if (is_needed && (pack.arrived || pack.age < kLostPackAge)) return false;
    authority_.apply(Despawn{pack.vehicle});
    return true;
  });
}

void Revival::throw_pack(const VehicleState& thrower, ModelId pack, VehicleId wreck) {
  const Vec3 from = throwing_point(world_, thrower);
  const double pitch = thrower.controls.aim_pitch * kPi / 2;
  const double standing =
      world_.ground_height(under(from)).value_or(from.z) + world_.spec(pack).rest_height;
  const Placement flight{
      .at = under(from),
      .heading = wrap_angle(heading(thrower.body.orientation) - thrower.controls.aim_yaw * kPi),
      .speed = kThrowingSpeed * std::cos(pitch),
      .lift = std::clamp(from.z - standing, 0.0, 100.0),
      .rise = kThrowingSpeed * std::sin(pitch)};
  packs_.push_back({authority_.spawn(pack, flight), wreck});
}

void Revival::clear() {
  for (const Pack& pack : packs_) authority_.apply(Despawn{pack.vehicle});
  packs_.clear();
}

bool Revival::has_pack(VehicleId wreck) const {
  return std::ranges::count(packs_, wreck, &Pack::wreck) > 0;
}

double Revival::progress(VehicleId wreck) const {
  const auto found = wrecks_.find(wreck);
  return found != wrecks_.end() ? found->second.progress : 0;
}

std::vector<VehicleId> Revival::abandoned() const {
  std::vector<VehicleId> wrecks;
  for (const auto& [id, open] : wrecks_) {
    if (open.age > kAbandonedAfter) wrecks.push_back(id);
  }
  return wrecks;
}

}  // namespace switchback
