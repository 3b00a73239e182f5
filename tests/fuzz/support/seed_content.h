// Sound content for the targets to start from, and a trial of what the parsers accept.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "common/sim/world.h"
#include "server/authority/settings.h"

namespace switchback::fuzz {

// A level with a little of everything. A shipped one would take a second to load under ASan.
std::string_view yard_text();
const std::shared_ptr<const Level>& yard();
// Every shipped one, the default first.
const std::vector<OfferedVehicle>& shipped_offers();
const OfferedVehicle& shipped_offer(std::string_view name);

// Steps a few times with every control in use, and requires that all stays finite.
void drive_briefly(World& world);
void try_vehicle(const VehicleParams& params);
void try_level(Level level);

}  // namespace switchback::fuzz
