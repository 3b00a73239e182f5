// Math, curves and text safety.
#include <gtest/gtest.h>

#include <cmath>

#include "common/core/curve.h"
#include "common/core/random.h"
#include "common/core/rotation.h"
#include "common/core/scalar.h"
#include "common/core/text.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

TEST(Trig, AgreesWithTheMathLibrary) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double angle = random.between(-20, 20) * (i % 2 == 0 ? 1 : 0.003);
    ASSERT_NEAR(trig::sin(angle), std::sin(angle), 1e-14) << angle;
    ASSERT_NEAR(trig::cos(angle), std::cos(angle), 1e-14) << angle;
    const Vec2 at{random.between(-5, 5), random.between(-5, 5)};
    ASSERT_NEAR(trig::atan2(at.y, at.x), std::atan2(at.y, at.x), 1e-14);
  }
}

TEST(Scalar, WrappedAnglesIncludePlusPiOnly) {
  EXPECT_DOUBLE_EQ(wrap_angle(-kPi), kPi);
  EXPECT_DOUBLE_EQ(wrap_angle(kPi), kPi);
  EXPECT_NEAR(wrap_angle(radians(350)), radians(-10), 1e-12);
}

TEST(Rotation, AQuarterTurnLeftPointsTheNoseNorth) {
  const Quat turn = from_roll_pitch_yaw(0, 0, kPi / 2);
  EXPECT_LT(distance(rotate(turn, kForward), kLeft), 1e-14);
  EXPECT_LT(distance(basis_of(turn).left, -kForward), 1e-14);
  EXPECT_NEAR(heading(turn), kPi / 2, 1e-14);
}

TEST(Rotation, SlerpTakesTheShortWay) {
  const Quat from = from_roll_pitch_yaw(0, 0, radians(170));
  const Quat to = from_roll_pitch_yaw(0, 0, radians(-150));
  EXPECT_NEAR(degrees(angle_between(from, to)), 40, 1e-10);
  EXPECT_NEAR(degrees(heading(slerp(from, to, 0.5))), -170, 1e-10);
}

TEST(Curve, InterpolatesInsideAndIsFlatOutside) {
  const Curve curve{{0, 10}, {2, 20}, {4, 0}};
  EXPECT_DOUBLE_EQ(value_at(curve, -1), 10);
  EXPECT_DOUBLE_EQ(value_at(curve, 1), 15);
  EXPECT_DOUBLE_EQ(value_at(curve, 3.5), 5);
  EXPECT_DOUBLE_EQ(value_at(curve, 9), 0);
}

TEST(Printable, EscapesControlsAndBrokenTextButKeepsOtherScripts) {
  EXPECT_EQ(printable("a\nb\x1b[2J"), "a\\x0ab\\x1b[2J");
  EXPECT_EQ(printable("\xff\xc0\x80\xc2\x9b"), "\\xff\\xc0\\x80\\xc2\\x9b");
  EXPECT_EQ(printable("é車🚗"), "é車🚗");
}

}  // namespace
}  // namespace switchback
