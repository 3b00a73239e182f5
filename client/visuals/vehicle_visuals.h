// Poses vehicles and their ghosts for a frame that falls between two ticks.
#pragma once

#include <map>
#include <span>
#include <vector>

#include <functional>
#include "client/replica/view.h"
#include "client/visuals/mesh_instance.h"
#include "client/visuals/models/render_model.h"
#include "common/sim/world.h"
#include "common/vehicle/vehicle_params.h"
#include "proto/values/game_values.h"

namespace switchback {

// When a frame is.
struct FrameTime {
  double fraction = 0;  // of the way from the tick before to the newest one
  double elapsed = 0;   // seconds since the last frame
};

struct PosedVehicle {
  VehicleState state;  // with the body where it is drawn
  Telemetry telemetry;
  JointAngles joints;
  Color paint;

  Pose pose() const { return {state.body.position, state.body.orientation}; }
};

class VehicleVisuals {
 public:
  static constexpr double kWheelSpeed = 2.5;  // m/s, at most, of a drawn wheel along its suspension
  static constexpr std::size_t kKeptModels = 32;  // past this many, those not shown are freed

  void pose(const World& world, std::span<const ShownVehicle> vehicles, FrameTime time);
  // Before `pose`, after a jump in time: no wheel eases from where it was drawn.
  void reset() { posed_.clear(); }
  // After `pose`: puts a rider on each vehicle that has a player, unless it `has_figure`.
  void show_riders(std::span<const PlayerView> players,
                   const std::function<bool(VehicleId)>& has_figure = {});
  std::span<const PosedVehicle> vehicles() const { return posed_; }
  // Null when it is not shown.
  const PosedVehicle* find(VehicleId id) const;

  // After `pose`: gives vehicles the paint that the mode has set, in place of their own.
  void apply_paints(const GameValues& values);

  // With their dents, arms and tow ropes.
  void add_vehicles(const World& world, MeshInstances& scene);
  // Each with a line to its vehicle, which is wider the farther it is from the eye.
  void add_ghosts(const World& world, std::span<const Ghost> ghosts, FrameTime time,
                  MeshInstances& scene, const Vec3& eye = {});
  // After `add_vehicles`: a see-through vehicle of a shown one's model, at another place.
  void add_likeness(const World& world, const PosedVehicle& like, const Pose& pose, Color color,
                    MeshInstances& scene) const;

 private:
  struct DentedBody {
    SharedMesh whole;
    Dents dents;
    SharedMesh mesh;
  };

  void show_damage(const World& world, const PosedVehicle& vehicle,
                   std::span<MeshInstance> instances);
  void add_rope(const World& world, const PosedVehicle& towed, MeshInstances& scene) const;
  const RenderModel& model_of(const World& world, const PosedVehicle& vehicle);

  std::vector<PosedVehicle> posed_;

  std::map<ModelId, RenderModel> models_;
  std::map<VehicleId, DentedBody> dented_;
};

// A vehicle's booms, claws, harpoons and cables.
void add_arms(const World& world, const VehicleVisuals& visuals, const PosedVehicle& owner,
              std::vector<MeshInstance>& instances);
// For the operator: the target of each selected arm, and a plumb line from its tool.
void add_arm_marks(const World& world, const PosedVehicle& owner, MeshInstances& scene);

}  // namespace switchback
