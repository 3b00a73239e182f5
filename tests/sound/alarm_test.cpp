// The sound of the HUD's gauges.
#include <gtest/gtest.h>

#include "client/desktop/audio/soundscape.h"
#include "tests/sound/loopback_recorder.h"

namespace switchback::desktop::audio {
namespace {

TEST(Alarm, RisesWithAGaugeAndStingsOnceOnAnAlert) {
  LoopbackRecorder recorder;
  Soundscape soundscape;
  const auto last_second_of = [&](hud::Alarm alarm, std::uint8_t percent) {
    soundscape.on_gauges(std::array{hud::Gauge{VehicleId{1}, percent, {}, alarm}});
    recorder.record(4, [&](double now) { return soundscape.listen(ShownTick{}, now); });
    return recorder.between(recorder.now() - 1, recorder.now());
  };
  EXPECT_LT(peak(last_second_of(hud::Alarm::kNone, 50)), 1e-4);
  const Samples faint = last_second_of(hud::Alarm::kTension, 20);
  const double faint_level = rms(faint);
  EXPECT_NEAR(strongest_between(faint, 100, 240), 110 * 1.2, 1);
  const Samples strong = last_second_of(hud::Alarm::kTension, 80);
  const double strong_peak = peak(strong);
  EXPECT_NEAR(strongest_between(strong, 100, 240), 110 * 1.8, 1);
  EXPECT_NEAR(rms(strong) / faint_level, 4, 0.2);

  last_second_of(hud::Alarm::kAlert, 100);
  EXPECT_LT(peak(last_second_of(hud::Alarm::kAlert, 100)), 1e-3);
  EXPECT_GT(peak(recorder.between(12, 12.3)), 3 * strong_peak);
  EXPECT_EQ(onsets(recorder.left, 2.5 * strong_peak).size(), 1);
}

}  // namespace
}  // namespace switchback::desktop::audio
