#include "server/modes/ai_drivers.h"

#include "common/ai/atlas.h"
#include "server/authority/authority.h"

namespace switchback {

AiDrivers::AiDrivers(Authority& authority, std::uint64_t seed, const DriverSettings& settings)
    : authority_(authority), random_(seed), settings_(settings) {}

Driver* AiDrivers::attach(VehicleId vehicle) {
  if (!is_vacant(vehicle)) return nullptr;
  return &drivers_.insert_or_assign(vehicle, Driver(random_.bits(), atlas(), settings_))
              .first->second;
}

void AiDrivers::detach(VehicleId vehicle) {
  if (drivers_.erase(vehicle) > 0) authority_.park(vehicle);
}

Driver* AiDrivers::find(VehicleId vehicle) {
  const auto found = drivers_.find(vehicle);
  return found != drivers_.end() && is_vacant(vehicle) ? &found->second : nullptr;
}

void AiDrivers::drive() {
  std::erase_if(drivers_, [&](const auto& entry) { return !is_vacant(entry.first); });
  for (auto& [vehicle, driver] : drivers_) {
    // A driver who was asked while its vehicle is held would take it to be stuck.
    if (authority_.is_held(vehicle)) continue;
    authority_.drive(vehicle, driver.drive(authority_.world(), vehicle));
  }
}

void AiDrivers::list_drivers(std::vector<ActiveDriver>& drivers) const {
  for (const auto& [vehicle, driver] : drivers_) {
    if (!authority_.is_held(vehicle)) drivers.push_back({vehicle, &driver});
  }
}

const std::shared_ptr<const Atlas>& AiDrivers::atlas() {
  if (!atlas_) atlas_ = std::make_shared<const Atlas>(authority_.world().level());
  return atlas_;
}

bool AiDrivers::is_vacant(VehicleId vehicle) const {
  return authority_.world().find(vehicle) != nullptr && !authority_.player_drives(vehicle);
}

}  // namespace switchback
