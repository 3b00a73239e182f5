// A vehicle as its file describes it. Members have the names and units of the file's keys.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/error.h"
#include "common/core/field.h"
#include "common/gear/arms/params.h"
#include "common/gear/damage/params.h"
#include "common/gear/pads/params.h"
#include "common/gear/stunts/params.h"
#include "common/gear/towing/params.h"
#include "common/vehicle/kinds/kind_params.h"
#include "common/vehicle/parts/assist_params.h"
#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/parts/equipment_params.h"

namespace switchback {

struct VehicleLook;

inline constexpr std::size_t kMaxSeats = 16;

struct VehicleParams {
  std::string name;
  BodyParams body;
  AssistParams assists;
  std::vector<SeatParams> seats;
  std::optional<TurretParams> turret;
  TowingParams towing;
  std::optional<MomentumKeepingParams> momentum_keeping;
  std::optional<DamageParams> damage;
  std::vector<HardPartParams> hard_parts;
  std::vector<MarkedBox> soft_parts;  // that a harpoon can enter
  std::vector<ArmParams> arms;
  HandlingParams handling;
  std::optional<BoostParams> boost;
  std::optional<JumpParams> jump;
  std::optional<WallGripParams> wall_grip;
  std::optional<PadParams> pad;
  // In a file, `kind = "…"` picks the alternative by its kName, and the alternative's own keys
  // stand at the top level.
  KindParams kind;
  // Baked from the glTF model that the file names, if any. No key of the file holds it, and no
  // step reads it.
  std::shared_ptr<const VehicleLook> look;

  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(64).required()), field("body", body, any().required()),
       field("assists", assists), field("seat", seats, any().at_most(kMaxSeats)),
       field("turret", turret), field("towing", towing),
       field("momentum_keeping", momentum_keeping), field("damage", damage),
       field("hard_part", hard_parts, any().at_most(kMaxMarkedBoxes)),
       field("soft_part", soft_parts, any().at_most(kMaxMarkedBoxes)),
       field("arm", arms, any().at_most(kMaxArms)), field("handling", handling),
       field("boost", boost), field("jump", jump), field("wall_grip", wall_grip), field("pad", pad),
       field("kind", kind, any().required()));
  }
};

// As the file's `kind` key has it.
std::string_view kind_name(const VehicleParams& params);

// Those of the file, or else the kind's one usual seat. A trailer or a crate has none.
std::vector<SeatParams> seats_of(const VehicleParams& params);

// What makes a vehicle impossible although each key keeps its own rule. A vehicle with no broken
// rule and none of these problems is safe to simulate.
std::vector<Problem> find_problems(const VehicleParams& params);

// What is possible but probably a mistake, such as a figure in the wrong unit. For a valid vehicle.
std::vector<Problem> find_implausible(const VehicleParams& params);

}  // namespace switchback
