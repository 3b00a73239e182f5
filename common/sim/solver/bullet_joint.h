// A `Joint` as Bullet's solver takes it. Bullet's own joints that limit angles use libm.
#pragma once

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include "common/sim/solver/joint.h"

namespace switchback {

class BulletJoint final : public btTypedConstraint {
 public:
  BulletJoint(btRigidBody& first, btRigidBody& second, const Joint& joint)
      : btTypedConstraint(D6_CONSTRAINT_TYPE, first, second), joint_(&joint) {}

  void getInfo1(btConstraintInfo1* info) override {
    info->m_numConstraintRows = static_cast<int>(joint_->size());
    info->nub = 0;
  }

  void getInfo2(btConstraintInfo2* info) override {
    int at = 0;
    const auto put = [&](btScalar* column, const Vec3& value) {
      column[at] = value.x;
      column[at + 1] = value.y;
      column[at + 2] = value.z;
    };
    for (const JointRow& row : *joint_) {
      put(info->m_J1linearAxis, row.direction);
      put(info->m_J2linearAxis, -row.direction);
      put(info->m_J1angularAxis, row.first_lever);
      put(info->m_J2angularAxis, -row.second_lever);
      info->m_constraintError[at] = row.speed;
      info->m_lowerLimit[at] = row.min_impulse;
      info->m_upperLimit[at] = row.max_impulse;
      at += info->rowskip;
    }
  }

  void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}
  btScalar getParam(int /*number*/, int /*axis*/) const override { return 0; }

 private:
  const Joint* joint_;
};

}  // namespace switchback
