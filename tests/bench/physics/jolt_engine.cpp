// Jolt's wheeled vehicle on one thread. With JOLT_TUNED_RAYS its wheels are rays that see only the
// level, and it makes 4 velocity iterations and 1 of position. Otherwise they are cylinders, and
// all else is as shipped.
// clang-format off
#include <Jolt/Jolt.h>  // must be first
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

#include "tests/bench/physics/trial.h"

namespace switchback::bench {
namespace {

#ifdef JOLT_TUNED_RAYS
constexpr bool kTunedRays = true;
#else
constexpr bool kTunedRays = false;
#endif

constexpr JPH::ObjectLayer kLevel = 0;
constexpr JPH::ObjectLayer kCars = 1;
constexpr JPH::ObjectLayer kLevelQueries = 2;

// The sedan's figures.
constexpr float kMass = 1380;
constexpr float kCenterHeight = 0.52F;
constexpr float kClearance = 0.22F;
constexpr float kRoofHeight = 1.42F;
constexpr float kBoxHeight = (kClearance + kRoofHeight) / 2;
constexpr float kWheelRadius = 0.335F;
constexpr float kMaxSteer = 0.61F;  // rad
constexpr float kTravel = 0.25F;
constexpr float kSpring = 33000;
constexpr float kGravity = 9.81F;

// Jolt has y up and z ahead, which are our axes in another order.
JPH::Vec3 to_jolt(const Vec3& v) { return {float(v.y), float(v.z), float(v.x)}; }
Vec3 from_jolt(JPH::Vec3Arg v) { return {v.GetZ(), v.GetX(), v.GetY()}; }

JPH::ShapeRefC ground_of(const Scene& scene) {
  if (scene.kind == SceneKind::kMesh) {
    const Mesh mesh = mesh_of(scene.terrain);
    JPH::VertexList vertices;
    JPH::IndexedTriangleList triangles;
    for (const Vec3& at : mesh.vertices) vertices.emplace_back(at.y, at.z, at.x);
    for (const MeshTriangle& each : mesh.triangles) {
      triangles.emplace_back(each.corners[0], each.corners[1], each.corners[2]);
    }
    return JPH::MeshShapeSettings(vertices, triangles).Create().Get();
  }
  const HeightGrid& grid = scene.terrain;
  std::vector<float> samples;
  for (int column = 0; column < grid.columns; ++column) {
    for (int row = 0; row < grid.rows; ++row)
      samples.push_back(grid.heights[grid.index(column, row)]);
  }
  const Vec3 corner = grid.vertex(0, 0);
  return JPH::HeightFieldShapeSettings(samples.data(), to_jolt({corner.x, corner.y, 0}),
                                       to_jolt({grid.cell.x, grid.cell.y, 1}),
                                       static_cast<JPH::uint32>(grid.columns))
      .Create()
      .Get();
}

JPH::VehicleConstraintSettings sedan_settings() {
  JPH::VehicleConstraintSettings settings;
  const float hanging = kTravel - kMass * kGravity / (4 * kSpring);
  for (const float ahead : {1.375F, -1.375F}) {
    for (const float left : {0.78F, -0.78F}) {
      const JPH::Ref wheel = new JPH::WheelSettingsWV;
      wheel->mPosition = {left, kWheelRadius + hanging + 0.2F - kBoxHeight, ahead};
      wheel->mSuspensionMinLength = 0.2F;
      wheel->mSuspensionMaxLength = 0.2F + kTravel;
      wheel->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, kSpring, 2900};
      wheel->mRadius = kWheelRadius;
      wheel->mWidth = 0.225F;
      wheel->mMaxSteerAngle = ahead > 0 ? kMaxSteer : 0;
      settings.mWheels.emplace_back(wheel);
    }
  }
  const JPH::Ref controller = new JPH::WheeledVehicleControllerSettings;
  controller->mDifferentials.resize(1);
  controller->mDifferentials[0].mLeftWheel = 2;
  controller->mDifferentials[0].mRightWheel = 3;
  controller->mEngine.mMaxTorque = 290;
  settings.mController = controller;
  return settings;
}

class JoltEngine final : public Engine {
 public:
  explicit JoltEngine(const Scene& scene) {
    pairs_.EnableCollision(kCars, kLevel);
    pairs_.EnableCollision(kCars, kCars);
    pairs_.EnableCollision(kLevelQueries, kLevel);
    layers_.MapObjectToBroadPhaseLayer(kLevel, JPH::BroadPhaseLayer(0));
    for (const auto layer : {kCars, kLevelQueries}) {
      layers_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(1));
    }
    filter_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(layers_, 2, pairs_, 3);
    const auto count = static_cast<JPH::uint>(scene.places.size()) + 1;
    system_.Init(count, 0, 16 * count, 8 * count, layers_, *filter_, pairs_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = false;
    if (kTunedRays) {
      settings.mNumVelocitySteps = 4;
      settings.mNumPositionSteps = 1;
    }
    system_.SetPhysicsSettings(settings);

    JPH::BodyCreationSettings ground(ground_of(scene), {0, 0, 0}, JPH::Quat::sIdentity(),
                                     JPH::EMotionType::Static, kLevel);
    ground.mFriction = 1;
    system_.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    for (std::size_t car = 0; car < scene.places.size(); ++car) add_car(scene, car);
    system_.OptimizeBroadPhase();
  }

  void step(std::span<const Controls> controls) override {
    for (std::size_t car = 0; car < controls.size(); ++car) {
      // NOLINTNEXTLINE(*-static-cast-downcast): Jolt is built without run-time types
      static_cast<JPH::WheeledVehicleController*>(cars_[car]->GetController())
          ->SetDriverInput(float(controls[car].throttle),
                           float(-controls[car].steer_angle / kMaxSteer), 0, 0);
    }
    if (system_.Update(1.0F / kTickRate, 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("Jolt ran out of room for contacts");
    }
  }

  BodyState body(std::size_t car) const override {
    const JPH::Body& chassis = *cars_[car]->GetVehicleBody();
    const JPH::Quat q = chassis.GetRotation();
    return {.position = from_jolt(chassis.GetCenterOfMassPosition()),
            .orientation = {q.GetW(), q.GetZ(), q.GetX(), q.GetY()},
            .velocity = from_jolt(chassis.GetLinearVelocity()),
            .angular_velocity = from_jolt(chassis.GetAngularVelocity())};
  }

 private:
  void add_car(const Scene& scene, std::size_t car) {
    const bool overturned = scene.kind == SceneKind::kOverturned;
    const Pose pose =
        start_pose(scene, car, overturned ? kRoofHeight - kBoxHeight + 0.15 : kBoxHeight);
    const Quat& q = pose.orientation;
    JPH::BodyCreationSettings settings(box_, to_jolt(pose.position),
                                       {float(q.y), float(q.z), float(q.x), float(q.w)},
                                       JPH::EMotionType::Dynamic, kCars);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = kMass;
    settings.mLinearVelocity = to_jolt(rotate(q, kForward) * scene.speed);
    settings.mLinearDamping = 0;
    settings.mFriction = 0.4F;
    JPH::Body& chassis = *system_.GetBodyInterface().CreateBody(settings);
    system_.GetBodyInterface().AddBody(chassis.GetID(), JPH::EActivation::Activate);

    const JPH::Ref vehicle = new JPH::VehicleConstraint(chassis, sedan_settings());
    if (kTunedRays) {
      vehicle->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(kLevelQueries));
    } else {
      vehicle->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(kCars));
    }
    for (JPH::Wheel* wheel : vehicle->GetWheels()) {
      wheel->SetAngularVelocity(float(scene.speed) / kWheelRadius);
    }
    system_.AddConstraint(vehicle);
    system_.AddStepListener(vehicle);
    cars_.push_back(vehicle);
  }

  JPH::ObjectLayerPairFilterTable pairs_{3};
  JPH::BroadPhaseLayerInterfaceTable layers_{3, 2};
  std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
  JPH::TempAllocatorImpl memory_{std::size_t{256} << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  JPH::ShapeRefC box_ = new JPH::OffsetCenterOfMassShape(
      new JPH::BoxShape({0.9F, (kRoofHeight - kClearance) / 2, 2.275F}),
      {0, kCenterHeight - kBoxHeight, 0});
  std::vector<JPH::Ref<JPH::VehicleConstraint>> cars_;
};

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback::bench;
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  return run_trial(argc, argv,
                   [](const Scene& scene) { return std::make_unique<JoltEngine>(scene); });
}
