#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "client/desktop/audio/sound_propagation.h"
#include "tests/sound/loopback_recorder.h"

namespace switchback::desktop::audio {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// A motor's whine is nearly a pure tone.
VehicleSound whine(double pitch, const Vec3& at, const Vec3& velocity = {}, std::uint32_t id = 1) {
  return {
      VehicleId{id}, at, velocity, {.type = EngineType::kElectric, .pitch = pitch, .level = 0.5}};
}

void hold(LoopbackRecorder& recorder, double seconds, const AudibleSounds& heard) {
  recorder.record(seconds, [&](double) { return heard; });
}

TEST(Delay, ImpactArrivesAtTheSpeedOfSound) {
  for (const double range : {5.0, 100.0, 343.0, 1000.0}) {
    LoopbackRecorder recorder;
    SoundPropagation air;
    air.emit(Impact{{range, 0, 0}}, 0.1);
    recorder.record(range / 343 + 1, [&](double now) { return air.listen({}, now); });
    const std::vector<double> times = onsets(recorder.left, 0.05 * peak(recorder.left));
    ASSERT_THAT(times, ElementsAre(DoubleNear(0.1 + range / 343, 0.005))) << range;
    std::printf("%g m: %.1f ms late\n", range, 1000 * (times[0] - 0.1 - range / 343));
  }
}

TEST(Delay, EarThatDrivesTowardAnImpactMeetsItSooner) {
  LoopbackRecorder recorder;
  SoundPropagation air;
  air.emit(Impact{{400, 0, 0}}, 0);
  recorder.record(1.5,
                  [&](double now) { return air.listen({{{57 * now, 0, 0}}, {57, 0, 0}}, now); });
  EXPECT_THAT(onsets(recorder.left, 0.05 * peak(recorder.left)), ElementsAre(DoubleNear(1, 0.005)));
}

TEST(Delay, FarEngineStartsAndStopsLate) {
  LoopbackRecorder recorder;
  SoundPropagation air;
  recorder.record(2.2, [&](double now) {
    if (now < 0.5) air.emit(whine(400, {343, 0, 0}), now);
    return air.listen({}, now);
  });
  EXPECT_EQ(peak(recorder.between(0, 1)), 0);
  EXPECT_GT(rms(recorder.between(1.05, 1.5)), 1e-4);
  EXPECT_LT(peak(recorder.between(2, 2.2)), 1e-7);
}

TEST(Delay, VehicleIsHeardAtOnceAfterARespawnWithTheCamera) {
  SoundPropagation air;
  air.emit(whine(400, {}), 0);
  air.emit(whine(400, {400, 0, 0}), 0.01);
  EXPECT_EQ(air.listen({{{395, 0, 0}}}, 0.03).vehicles.size(), 1);
}

TEST(Position, SoundComesFromItsSideOfTheCamera) {
  const auto left_over_right = [](const Vec3& at, double heading) {
    LoopbackRecorder recorder;
    const Listener listener{{{5000, 5000, 0}, basis_of(from_roll_pitch_yaw(0, 0, heading))}};
    hold(recorder, 0.3, {listener, {whine(400, listener.frame.origin + at)}});
    return rms(recorder.left) / rms(recorder.right);
  };
  EXPECT_GT(left_over_right({0, 20, 0}, 0), 3);
  EXPECT_LT(left_over_right({0, -20, 0}, 0), 1.0 / 3);
  EXPECT_NEAR(left_over_right({20, 0, 0}, 0), 1, 0.02);
  EXPECT_LT(left_over_right({20, 0, 0}, kPi / 2), 1.0 / 3);
}

TEST(Position, TwiceAsFarIsHalfAsLoud) {
  const auto level = [](double range) {
    LoopbackRecorder recorder;
    hold(recorder, 0.4, {{}, {whine(200, {range, 0, 0})}});
    return amplitude_at(recorder.between(0.1, 0.4), 200);
  };
  EXPECT_NEAR(level(40) / level(20), 0.5, 0.01);
}

TEST(Doppler, PitchFollowsTheFormula) {
  // The source is ahead on +x, so it comes closer at a negative speed, and the ear at a positive.
  for (const Vec2 speeds : {Vec2{-40, 0}, Vec2{40, 0}, Vec2{0, 30}, Vec2{-50, 50}, Vec2{30, 30}}) {
    const double source = speeds.x;
    const double listener = speeds.y;
    LoopbackRecorder recorder;
    SoundPropagation air;
    recorder.record(1, [&](double now) {
      air.emit(whine(500, {120 + source * now, 0, 0}, {source, 0, 0}), now);
      return air.listen({{{listener * now, 0, 0}}, {listener, 0, 0}}, now);
    });
    const double expected = 500 * (343 + listener) / (343 + source);
    EXPECT_NEAR(strongest_between(recorder.between(0.6, 0.9), 400, 750), expected,
                0.003 * expected);
  }
}

TEST(PileUp, StaysWithinItsVoicesAndNeverClips) {
  LoopbackRecorder recorder;
  Random random(1);
  AudibleSounds heard;
  for (std::uint32_t id = 1; id <= 64; ++id) {
    heard.vehicles.push_back({VehicleId{id},
                              {random.between(0, 3), random.between(2, 9), 0},
                              {},
                              {.cylinders = 4, .pitch = 200, .load = 1, .level = 1},
                              {.roll = 1, .squeal = 1}});
  }
  std::size_t most = 0;
  recorder.record(2, [&](double now) {
    heard.impacts.assign(now > 0.3 && random.chance(0.05) ? 20 : 0, Impact{{0, 3, 0}});
    most = std::max<std::size_t>(
        most, std::ranges::count_if(recorder.speakers.voices(),
                                    [](const auto& voice) { return voice && !voice->released(); }));
    return heard;
  });
  EXPECT_EQ(most, kVehicleVoices + kImpactVoices);
  EXPECT_GT(rms(recorder.left), 0.1);
  EXPECT_LT(peak(recorder.left), 0.99);  // so OpenAL's limiter had nothing to do
  std::printf("peak %.2f\n", peak(recorder.left));
}

TEST(Voices, GoToTheLoudestAndAreNotTradedBetweenEquals) {
  AudibleSounds heard;
  for (std::uint32_t id = 1; id <= 64; ++id) {
    heard.vehicles.push_back(whine(400, {20.0 + id, 0, 0}, {}, id));
  }
  heard.vehicles[0].engine.level = 0.01;
  VoicePool voices;
  Random seeds(1);
  const auto singing = [&] {
    assign_voices(voices, heard, seeds);
    std::set<std::uint32_t> ids;
    for (const auto& voice : voices) {
      if (voice && !voice->released()) ids.insert(number_of(voice->vehicle()));
    }
    return ids;
  };
  const std::set<std::uint32_t> first = singing();
  EXPECT_THAT(first, ElementsAre(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13));
  std::swap(heard.vehicles[12].position, heard.vehicles[13].position);
  EXPECT_EQ(singing(), first);
  heard.vehicles[63].position.x = 10;
  EXPECT_THAT(singing(), ElementsAre(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 64));
}

TEST(Voices, ComeAndGoAndMuteWithoutAClick) {
  LoopbackRecorder recorder;
  // A low hum, in which any jump would stand out.
  VehicleSound hum = whine(60, {5, 0, 0});
  hold(recorder, 0.6, {{}, {hum}});
  const double steady = steepest(recorder.between(0.1, 0.6));
  for (std::uint32_t id = 2; id < 12; ++id) {
    hold(recorder, 0.15, {});
    hum.vehicle = VehicleId{id};
    hold(recorder, 0.134, {{}, {hum}});
  }
  for (int press = 0; press < 8; ++press) {
    recorder.speakers.toggle_mute();
    hold(recorder, 0.106, {{}, {hum}});
  }
  EXPECT_LT(steepest(recorder.left), 1.3 * steady);
  EXPECT_GT(peak(recorder.left), 5 * steady);
}

TEST(Voices, GoOnAfterAStall) {
  LoopbackRecorder recorder;
  const AudibleSounds heard{{}, {whine(400, {5, 0, 0})}};
  hold(recorder, 0.3, heard);
  recorder.record(heard, 0.8);
  hold(recorder, 0.4, heard);
  EXPECT_NEAR(rms(recorder.between(0.9, 1.2)) / rms(recorder.between(0.1, 0.3)), 1, 0.05);
}

TEST(Volume, ScalesTheSoundAndMuteSilencesIt) {
  const AudibleSounds heard{{}, {whine(400, {5, 0, 0})}};
  const auto level = [&](double volume, bool mute) {
    LoopbackRecorder recorder(volume);
    if (mute) recorder.speakers.toggle_mute();
    hold(recorder, 0.3, heard);
    return rms(recorder.left);
  };
  EXPECT_NEAR(level(0.25, false) / level(1, false), 0.25, 0.005);
  EXPECT_EQ(level(1, true), 0);
}

}  // namespace
}  // namespace switchback::desktop::audio
