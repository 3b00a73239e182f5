// Where a vehicle's gear is, for the step, for shots and for the picture alike.
#pragma once

#include "common/core/box.h"
#include "common/core/rotation.h"
#include "common/vehicle/body_state.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// Half the width of the turret's house. The vehicle has a turret.
double turret_size(const VehicleParams& params);
// In the body's frame. The origin is the breech, and x is along the barrel.
Pose barrel_pose(const VehicleParams& params, double yaw, double pitch);

// In the body's frame.
Box box_of(const BodyParams& body, const MarkedPart& part);

// Both are in the tool's own frame. A claw works with its palm, underneath, and a harpoon with its
// tip, in front.
Box tool_box(const ArmParams& arm);
Vec3 working_point(const ArmParams& arm);

// A tool's motion in the world, and the way back into its arm's state.
BodyState tool_body(const BodyState& vehicle, const ArmState& arm);
void store_tool(const BodyState& vehicle, const BodyState& tool, ArmState& arm);

// Sets the pose of the tool in `into` to a share of the way between two states.
void ease_tool(const ArmState& from, const ArmState& to, double share, ArmState& into);

// The index of the first arm that has no harpoon.
std::optional<std::size_t> first_claw(const VehicleParams& params);

// Each tool at its place of rest, with the first selected.
ArmStates arms_at_rest(const VehicleParams& params);

}  // namespace switchback
