// The sound of being noticed.
#include <gtest/gtest.h>

#include "client/desktop/audio/soundscape.h"
#include "proto/messages/salvage.h"
#include "tests/sound/studio.h"

namespace switchback::desktop::audio {
namespace {

TEST(Alarm, RisesWithSuspicionAndStingsOnceOnDetection) {
  Studio studio;
  Soundscape soundscape;
  const auto last_second_of = [&](Alertness alertness, std::uint8_t suspicion) {
    soundscape.note_patrols(
        {.phase = RacePhase::kRunning, .patrols = {{VehicleId{1}, alertness, suspicion}}});
    studio.record(4, [&](double now) { return soundscape.listen(ShownTick{}, now); });
    return studio.between(studio.now() - 1, studio.now());
  };
  EXPECT_LT(peak(last_second_of(Alertness::kCalm, 0)), 1e-4);
  const Samples faint = last_second_of(Alertness::kNoticing, 20);
  const double faint_level = rms(faint);
  EXPECT_NEAR(strongest_between(faint, 100, 240), 110 * 1.2, 1);
  const Samples strong = last_second_of(Alertness::kDistracted, 80);
  const double strong_peak = peak(strong);
  EXPECT_NEAR(strongest_between(strong, 100, 240), 110 * 1.8, 1);
  EXPECT_NEAR(rms(strong) / faint_level, 4, 0.2);

  last_second_of(Alertness::kAware, 100);
  EXPECT_LT(peak(last_second_of(Alertness::kAware, 100)), 1e-3);
  EXPECT_GT(peak(studio.between(12, 12.3)), 3 * strong_peak);
  EXPECT_EQ(onsets(studio.left, 2.5 * strong_peak).size(), 1);
}

}  // namespace
}  // namespace switchback::desktop::audio
