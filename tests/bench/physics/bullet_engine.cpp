// Bullet's btRaycastVehicle as shipped: single precision, default world, default raycaster. With
// BULLET_TUNED its rays see only the level, and a chassis that is upright is not tested against it.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <numbers>

#include "tests/bench/physics/trial.h"

namespace switchback::bench {
namespace {

#ifdef BULLET_TUNED
constexpr bool kTuned = true;
#else
constexpr bool kTuned = false;
#endif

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

// Asks the level's shape directly, past the broadphase.
class LevelRaycaster final : public btVehicleRaycaster {
 public:
  explicit LevelRaycaster(btRigidBody& level) : level_(level) {}

  void* castRay(const btVector3& from, const btVector3& to,
                btVehicleRaycasterResult& result) override {
    btCollisionWorld::ClosestRayResultCallback hit(from, to);
    btCollisionWorld::rayTestSingle(btTransform(btMatrix3x3::getIdentity(), from),
                                    btTransform(btMatrix3x3::getIdentity(), to), &level_,
                                    level_.getCollisionShape(), level_.getWorldTransform(), hit);
    if (!hit.hasHit()) return nullptr;
    result.m_hitPointInWorld = hit.m_hitPointWorld;
    result.m_hitNormalInWorld = hit.m_hitNormalWorld.normalized();
    result.m_distFraction = hit.m_closestHitFraction;
    return &level_;
  }

 private:
  btRigidBody& level_;
};

void skip_upright_cars(btBroadphasePair& pair, btCollisionDispatcher& dispatcher,
                       const btDispatcherInfo& info) {
  const auto* first = static_cast<const btCollisionObject*>(pair.m_pProxy0->m_clientObject);
  const auto* second = static_cast<const btCollisionObject*>(pair.m_pProxy1->m_clientObject);
  if (first->isStaticObject() && second->getWorldTransform().getBasis()[2].z() > 0.9F) return;
  btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
}

std::unique_ptr<btCollisionShape> ground_of(const Scene& scene, btTriangleMesh& triangles) {
  const HeightGrid& grid = scene.terrain;
  if (scene.kind != SceneKind::kMesh) {
    return std::make_unique<btHeightfieldTerrainShape>(grid.columns, grid.rows, grid.heights.data(),
                                                       -kHeightBound, kHeightBound, /*upAxis=*/2,
                                                       /*flipQuadEdges=*/true);
  }
  const Mesh mesh = mesh_of(grid);
  for (const auto& [corners, surface] : mesh.triangles) {
    triangles.addTriangle(to_bullet(mesh.vertices[corners[0]]),
                          to_bullet(mesh.vertices[corners[1]]),
                          to_bullet(mesh.vertices[corners[2]]));
  }
  return std::make_unique<btBvhTriangleMeshShape>(&triangles, /*useQuantizedAabbCompression=*/true);
}

class BulletEngine final : public Engine {
 public:
  explicit BulletEngine(const Scene& scene) : ground_(ground_of(scene, triangles_)) {
    world_.setGravity({0, 0, -kGravity});
    world_.addRigidBody(&level_);
    if (kTuned) dispatcher_.setNearCallback(skip_upright_cars);
    for (std::size_t car = 0; car < scene.places.size(); ++car) add_car(scene, car);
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
  void add_car(const Scene& scene, std::size_t number) {
    btVector3 inertia;
    box_.calculateLocalInertia(kMass, inertia);
    btRigidBody& chassis = bodies_.emplace_back(kMass, nullptr, &box_, inertia);
    const Pose pose = start_pose(scene, number, kRideHeight);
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
    btVehicleRaycaster* rays = &raycaster_;
    if (kTuned) rays = &level_raycaster_;
    btRaycastVehicle& car = cars_.emplace_back(tuning, &chassis, rays);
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
  btTriangleMesh triangles_;
  std::unique_ptr<btCollisionShape> ground_;
  btRigidBody level_{0, nullptr, ground_.get()};
  btBoxShape box_{{0.9F, 2.275F, 0.55F}};  // as wide and long as the sedan
  std::deque<btRigidBody> bodies_;
  std::deque<btRaycastVehicle> cars_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  btDefaultVehicleRaycaster raycaster_{&world_};
  LevelRaycaster level_raycaster_{level_};
};

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback::bench;
  return run_trial(argc, argv,
                   [](const Scene& scene) { return std::make_unique<BulletEngine>(scene); });
}
