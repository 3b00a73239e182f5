// Bullet's btRaycastVehicle as shipped: single precision, default world, default raycaster.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <numbers>

#include "tests/bench/physics/trial.h"

namespace switchback::bench {
namespace {

constexpr btScalar kMass = 1500;
constexpr btScalar kRideHeight = 0.75F;  // of the box's center, which leaves 0.2 m of clearance
constexpr btScalar kWheelRadius = 0.32F;
constexpr btScalar kSpringLength = 0.3F;
constexpr btScalar kStiffness = 22;  // per wheel and kg of chassis: a ride of 1.5 Hz
constexpr btScalar kGravity = 9.81F;
constexpr btScalar kDriveForce = 2500;  // N at each rear wheel
constexpr btScalar kHeightBound = 10;   // even about 0, since Bullet centers the terrain's range

// Bullet's car has x to the right and y along the nose. This turns its axes into ours.
const Quat kToOurAxes = from_roll_pitch_yaw(0, 0, -std::numbers::pi / 2);

btVector3 to_bullet(const Vec3& v) { return {btScalar(v.x), btScalar(v.y), btScalar(v.z)}; }
Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

class BulletEngine final : public Engine {
 public:
  explicit BulletEngine(const Scene& scene)
      : terrain_(scene.terrain.columns, scene.terrain.rows, scene.terrain.heights.data(),
                 -kHeightBound, kHeightBound, /*upAxis=*/2, /*flipQuadEdges=*/true) {
    world_.setGravity({0, 0, -kGravity});
    world_.addRigidBody(&bodies_.emplace_back(0, nullptr, &terrain_));
    for (const Vec2 place : scene.places) add_car(scene, place);
  }

  void step(std::span<const Controls> controls) override {
    for (std::size_t car = 0; car < controls.size(); ++car) {
      for (const int side : {0, 1}) {
        cars_[car].setSteeringValue(btScalar(controls[car].steer_angle), side);
        cars_[car].applyEngineForce(btScalar(controls[car].throttle) * kDriveForce, 2 + side);
      }
    }
    world_.stepSimulation(btScalar(1) / kTickRate, /*maxSubSteps=*/0);
  }

  BodyState body(std::size_t car) const override {
    const btRigidBody& chassis = *cars_[car].getRigidBody();
    const btQuaternion q = chassis.getOrientation();
    return {.position = from_bullet(chassis.getCenterOfMassPosition()),
            .orientation = Quat{q.w(), q.x(), q.y(), q.z()} * inverse(kToOurAxes),
            .velocity = from_bullet(chassis.getLinearVelocity()),
            .angular_velocity = from_bullet(chassis.getAngularVelocity())};
  }

 private:
  void add_car(const Scene& scene, Vec2 place) {
    btVector3 inertia;
    box_.calculateLocalInertia(kMass, inertia);
    btRigidBody& chassis = bodies_.emplace_back(kMass, nullptr, &box_, inertia);
    const Pose pose = start_pose(scene, place, kRideHeight);
    const Quat q = pose.orientation * kToOurAxes;
    chassis.setCenterOfMassTransform(
        btTransform(btQuaternion(btScalar(q.x), btScalar(q.y), btScalar(q.z), btScalar(q.w)),
                    to_bullet(pose.position)));
    chassis.setLinearVelocity(to_bullet(rotate(pose.orientation, kForward) * scene.speed));
    chassis.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&chassis);

    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = kStiffness;
    tuning.m_suspensionCompression = 1.5F;
    tuning.m_suspensionDamping = 2;
    tuning.m_maxSuspensionForce = 20000;
    tuning.m_frictionSlip = 1;
    btRaycastVehicle& car = cars_.emplace_back(tuning, &chassis, &raycaster_);
    car.setCoordinateSystem(/*rightIndex=*/0, /*upIndex=*/2, /*forwardIndex=*/1);
    const btScalar mount = kWheelRadius + kSpringLength - kGravity / (4 * kStiffness) - kRideHeight;
    for (const btScalar ahead : {1.35F, -1.35F}) {
      for (const btScalar right : {-0.77F, 0.77F}) {
        car.addWheel({right, ahead, mount}, {0, 0, -1}, {1, 0, 0}, kSpringLength, kWheelRadius,
                     tuning, /*isFrontWheel=*/ahead > 0);
      }
    }
    world_.addAction(&car);
  }

  // These outlive the world, which touches them when it is destroyed.
  btHeightfieldTerrainShape terrain_;
  btBoxShape box_{{0.805F, 2.254F, 0.55F}};  // as wide and long as the sedan
  std::deque<btRigidBody> bodies_;
  std::deque<btRaycastVehicle> cars_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  btDefaultVehicleRaycaster raycaster_{&world_};
};

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback::bench;
  return run_trial(argc, argv,
                   [](const Scene& scene) { return std::make_unique<BulletEngine>(scene); });
}
