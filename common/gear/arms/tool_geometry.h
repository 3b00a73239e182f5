// Where an arm's tool is, for the step, for shots and for the picture alike.
#pragma once

#include <cstddef>
#include <optional>

#include "common/vehicle/body_state.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// A tool's motion in the world, and the conversion back into its arm's state.
BodyState tool_body(const BodyState& vehicle, const ArmState& arm);
void store_tool(const BodyState& vehicle, const BodyState& tool, ArmState& arm);

// Sets the pose of the tool in `into` to a share of the way between two states.
void interpolate_tool(const ArmState& from, const ArmState& to, double share, ArmState& into);

// The index of the first arm that has no harpoon.
inline std::optional<std::size_t> first_claw(const VehicleParams& params) {
  for (std::size_t i = 0; i < params.arms.size(); ++i) {
    if (!params.arms[i].harpoon) return i;
  }
  return std::nullopt;
}

// Each tool at its place of rest, with the first selected.
ArmStates arms_at_rest(const VehicleParams& params);

}  // namespace switchback
