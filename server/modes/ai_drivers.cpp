#include "server/modes/ai_drivers.h"

#include <algorithm>
#include <utility>

#include "common/ai/atlas.h"
#include "common/ai/navigation/navigation.h"
#include "server/authority/authority.h"

namespace switchback {

AiDrivers::AiDrivers(Authority& authority, std::uint64_t seed, const DriverSettings& settings,
                     const std::optional<std::string>& cache_folder)
    : authority_(authority),
      random_(seed),
      settings_(settings),
      atlas_(std::make_shared<const Atlas>(authority.world().level())),
      navigation_(std::make_shared<Navigation>(authority.world().compiled_level(), cache_folder)) {}

Driver* AiDrivers::attach(VehicleId vehicle, double max_throttle) {
  if (!is_vacant(vehicle)) return nullptr;
  Seated seated{Driver(random_.bits(), atlas(), settings_), static_cast<float>(max_throttle)};
  return &drivers_.insert_or_assign(vehicle, std::move(seated)).first->second.driver;
}

void AiDrivers::detach(VehicleId vehicle) {
  if (drivers_.erase(vehicle) > 0) authority_.park(vehicle);
}

Driver* AiDrivers::find(VehicleId vehicle) {
  const auto found = drivers_.find(vehicle);
  return found != drivers_.end() && is_vacant(vehicle) ? &found->second.driver : nullptr;
}

void AiDrivers::drive() {
  std::erase_if(drivers_, [&](const auto& entry) { return !is_vacant(entry.first); });
  for (auto& [vehicle, seated] : drivers_) {
    // A driver who was asked while its vehicle is held would take it to be stuck.
    if (authority_.is_held(vehicle)) continue;
    auto input = seated.driver.drive(authority_.world(), vehicle);
    input.throttle = std::min(input.throttle, seated.max_throttle);
    authority_.drive(vehicle, input);
  }
}

void AiDrivers::list_drivers(std::vector<ActiveDriver>& drivers) const {
  for (const auto& [vehicle, seated] : drivers_) {
    if (!authority_.is_held(vehicle)) drivers.push_back({vehicle, &seated.driver});
  }
}

bool AiDrivers::is_vacant(VehicleId vehicle) const {
  return authority_.world().find(vehicle) != nullptr && !authority_.player_drives(vehicle);
}

}  // namespace switchback
