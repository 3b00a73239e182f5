// Counting and timing laps, from positions alone.
#include "common/level/lap_counter.h"

#include <gtest/gtest.h>

#include <vector>

#include "tests/modes/race/figure_eight.h"

namespace switchback {
namespace {

using Eight = FigureEight;

std::shared_ptr<const Racetrack> eight() {
  return std::make_shared<const Racetrack>(Eight::route(), Eight::course().checkpoints);
}

// East along the x axis, with a checkpoint at each of these.
std::shared_ptr<const Racetrack> straight(const std::vector<double>& lines) {
  std::vector<Checkpoint> checkpoints;
  checkpoints.reserve(lines.size());
  for (const double x : lines) checkpoints.push_back({{x, 0}, 0, 20});
  return std::make_shared<const Racetrack>(Route{.points = {{-50, 0}, {500, 0}}}, checkpoints);
}

// Moves a point about the figure of eight, and feeds a counter.
struct Runner {
  explicit Runner(double start = -0.02, LapStart kind = LapStart::kStanding)
      : phase(start), fix{Eight::at(start)}, counter(eight(), kind, fix) {}

  void run_to(double end, double to_left = 0) {
    while (phase != end) {
      phase = move_toward(phase, end, 0.0011);
      move(Eight::at(phase, to_left));
    }
  }
  void move(Vec2 to) {
    fix = {to, fix.time + 0.05, fix.respawns};
    counter.update(fix);
    warned = warned || counter.wrong_way() || counter.missed_checkpoint();
  }
  void respawn(double at) {
    ++fix.respawns;
    phase = at;
    move(Eight::at(at));
  }

  double phase;
  TimedPosition fix;
  LapCounter counter;
  bool warned = false;
};

TEST(Racetrack, FindsEachCheckpointOnItsOwnBranchOfACrossing) {
  const auto track = eight();
  EXPECT_NEAR(track->length(), Eight::kLength, 0.2);
  EXPECT_FALSE(track->stray_checkpoint());
  ASSERT_EQ(track->gates().size(), 9U);
  for (const std::size_t quarter : {0U, 1U, 2U, 3U, 4U}) {
    EXPECT_NEAR(track->gates()[2 * quarter].station, track->length() * quarter / 4, 0.01);
  }
}

TEST(Racetrack, NamesACheckpointThatFacesBackward) {
  Course course = Eight::course();
  course.checkpoints[5].heading_deg += 180;
  EXPECT_EQ(Racetrack(Eight::route(), course.checkpoints).stray_checkpoint(), 5U);
}

TEST(Racetrack, IgnoresRepeatedPoints) {
  const Racetrack track({.points = {{0, 0}, {0, 0}, {30, 0}, {30, 40}, {0, 0}}, .closed = true});
  EXPECT_DOUBLE_EQ(track.length(), 120);
  EXPECT_NEAR(length(track.point_at(-25).at - Vec2{15, 20}), 0, 1e-9);
}

TEST(LapCounter, CountsHonestLapsInAnyLaneWithNoWarning) {
  for (const double lane : {-10, 0, 10}) {
    Runner runner;
    runner.run_to(2.999, lane);
    EXPECT_EQ(runner.counter.laps(), 2);
    runner.run_to(3.5, lane);
    EXPECT_EQ(runner.counter.laps(), 3);
    EXPECT_NEAR(runner.counter.progress(), 3.5 * Eight::kLength, 1);
    EXPECT_FALSE(runner.warned) << lane;
  }
}

TEST(LapCounter, ReversingOverTheLineAddsNothing) {
  Runner runner;
  for (int lap = 0; lap < 2; ++lap) {
    for (int i = 0; i < 5; ++i) {
      runner.run_to(lap + 0.2);
      runner.run_to(lap - 0.2);
      EXPECT_TRUE(runner.counter.wrong_way());
    }
    runner.run_to(lap + 0.05);
    EXPECT_FALSE(runner.counter.wrong_way());
    EXPECT_EQ(runner.counter.laps(), lap);
  }
}

TEST(LapCounter, LapsTheWrongWayRoundAddNothing) {
  Runner runner;
  runner.run_to(-3.1);
  EXPECT_EQ(runner.counter.laps(), 0);
  EXPECT_EQ(runner.counter.passes(), 0U);
  EXPECT_TRUE(runner.counter.wrong_way());
}

TEST(LapCounter, OneWhoTurnsRoundAfterALongWayBackIsCountedAgain) {
  Runner runner;
  runner.run_to(-1.3);
  runner.run_to(0.01);
  EXPECT_EQ(runner.counter.laps(), 1);
  EXPECT_FALSE(runner.counter.wrong_way() || runner.counter.missed_checkpoint());
}

TEST(LapCounter, CuttingTheCrossingAddsNothing) {
  Runner runner;
  for (int i = 0; i < 4; ++i) {
    runner.run_to(0.25);
    runner.phase = -0.25;
    runner.run_to(-0.12);
    EXPECT_TRUE(runner.counter.missed_checkpoint()) << i;
    runner.run_to(0);
  }
  EXPECT_EQ(runner.counter.laps(), 0);
  EXPECT_LE(runner.counter.progress(), Eight::kLength * 3 / 8 + 10);
  runner.run_to(1.01);
  EXPECT_EQ(runner.counter.laps(), 1);
  EXPECT_FALSE(runner.counter.missed_checkpoint());
}

TEST(LapCounter, AMissedCheckpointMustBeGoneBackFor) {
  Runner runner;
  runner.run_to(0.46);
  runner.run_to(0.56, 13);
  EXPECT_TRUE(runner.counter.missed_checkpoint());
  EXPECT_EQ(runner.counter.next_checkpoint(), 4U);
  EXPECT_NEAR(runner.counter.progress(), Eight::kLength / 2, 0.2);
  runner.run_to(0.49);
  EXPECT_FALSE(runner.counter.missed_checkpoint() || runner.counter.wrong_way());
  runner.run_to(1.01);
  EXPECT_EQ(runner.counter.laps(), 1);
}

TEST(LapCounter, AMissedCheckpointStaysMissedAllTheWayRoundToIt) {
  Runner runner;
  runner.run_to(0.46);
  runner.run_to(0.56, 13);
  for (int percent = 57; percent < 137; ++percent) {
    runner.run_to(percent / 100.0);
    ASSERT_TRUE(runner.counter.missed_checkpoint()) << percent;
  }
  EXPECT_EQ(runner.counter.laps(), 0);
  runner.run_to(1.45);
  EXPECT_FALSE(runner.counter.missed_checkpoint());
}

TEST(LapCounter, AJumpOverTheLineAddsNothing) {
  Runner respawned;
  respawned.run_to(0.999);
  respawned.respawn(1.001);
  respawned.run_to(1.1);
  EXPECT_EQ(respawned.counter.laps(), 0);
  EXPECT_TRUE(respawned.counter.missed_checkpoint());

  Runner teleported;
  teleported.run_to(0.95);
  teleported.move(Eight::at(1.05));
  EXPECT_EQ(teleported.counter.laps(), 0);
}

TEST(LapCounter, ARespawnOnTheCrossingKeepsItsBranch) {
  for (const double crossing : {0.25, 0.75}) {
    Runner runner;
    runner.run_to(crossing + 0.05);
    runner.respawn(crossing);
    EXPECT_NEAR(runner.counter.progress(), crossing * Eight::kLength, 0.2);
  }
}

TEST(LapCounter, AFlyingLapBeginsAtTheLine) {
  Runner runner(0.4, LapStart::kFlying);
  runner.run_to(1.5);
  EXPECT_EQ(runner.counter.laps(), 0);
  EXPECT_NEAR(runner.counter.lap_began_at(), 0.6 / 0.0011 * 0.05, 1e-3);
  EXPECT_FALSE(runner.warned);
  runner.run_to(2.01);
  EXPECT_EQ(runner.counter.laps(), 1);
}

// A chord of x = a t² / 2 meets the line at most a dt² / (8 v) early.
TEST(LapCounter, TimesAnOpenCourseWithinTheTickAtAnyRate) {
  constexpr double kAcceleration = 4;
  const double exact = std::sqrt(2 * 412 / kAcceleration);
  for (const int rate : {20, 30, 60, 144, 1000}) {
    LapCounter counter(straight({0, 200, 200.01, 402}), LapStart::kStanding, {{-10, 3}});
    std::vector<Lap> laps;
    for (int tick = 1; tick < 16 * rate; ++tick) {
      const double time = static_cast<double>(tick) / rate;
      const TimedPosition fix{{kAcceleration * square(time) / 2 - 10, 3}, time};
      if (const auto lap = counter.update(fix)) laps.push_back(*lap);
    }
    ASSERT_EQ(laps.size(), 1U) << rate;
    EXPECT_NEAR(laps[0].seconds, exact, 1.01 / (8 * exact * square(rate))) << rate;
    EXPECT_NEAR(counter.progress(), 402, 1e-9);
  }
}

TEST(LapCounter, TimesLapsOfACircleAsCircumferenceOverSpeed) {
  constexpr double kRadius = 50;
  constexpr double kSpeed = 31;
  const auto round = [](double angle) { return Vec2{std::cos(angle), std::sin(angle)} * kRadius; };
  Route route{.closed = true};
  for (int i = 0; i < 60; ++i) route.points.push_back(round(i * kPi / 30));
  const std::vector<Checkpoint> checkpoints{{round(0), 90}, {round(kPi), -90}};
  const auto track = std::make_shared<const Racetrack>(route, checkpoints);
  for (const int rate : {20, 30, 60, 144, 1000}) {
    LapCounter counter(track, LapStart::kFlying, {round(-1)});
    for (int tick = 1; tick < 45 * rate; ++tick) {
      const double time = static_cast<double>(tick) / rate;
      const auto lap = counter.update({round(time * kSpeed / kRadius - 1), time});
      if (!lap) continue;
      EXPECT_NEAR(lap->seconds, 2 * kPi * kRadius / kSpeed, 1e-5) << rate;
    }
    EXPECT_EQ(counter.laps(), 4) << rate;
  }
}

}  // namespace
}  // namespace switchback
