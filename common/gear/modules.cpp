// The one list of gear modules.
#include "common/gear/arms/arm_module.h"
#include "common/gear/damage/damage_module.h"
#include "common/gear/guns/gun_module.h"
#include "common/gear/pads/pad_module.h"
#include "common/gear/rails/rail_module.h"
#include "common/gear/stunts/stunt_module.h"
#include "common/gear/towing/towing_module.h"

namespace switchback {
namespace {

// What is asked for every vehicle is resolved here, with no virtual call.
template <class... Modules>
struct ModuleList {
  static GearModules make() {
    GearModules modules;
    (modules.push_back(std::make_unique<Modules>()), ...);
    return modules;
  }
  static std::uint32_t used_by(const SimBody& body) {
    std::uint32_t used = 0;
    int bit = 0;
    ((used |= (Modules::is_used_by(body) ? 1U : 0U) << bit++), ...);
    return used;
  }
  static bool drive(SimBody& body, const DriveContext& context) {
    return (Modules::drive(body, context) || ...);
  }
};

// Each hook runs in this order, so a change to it changes the physics.
using AllGear = ModuleList<TowingModule, ArmModule, RailModule, PadModule, DamageModule, GunModule,
                           StuntModule>;

}  // namespace

GearModules make_gear_modules() { return AllGear::make(); }

std::uint32_t gear_used_by(const SimBody& body) { return AllGear::used_by(body); }

void drive_with_gear(SimBody& body, const DriveContext& context) {
  if (!AllGear::drive(body, context)) drive_vehicle(body, context);
}

}  // namespace switchback
