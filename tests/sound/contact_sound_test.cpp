#include <gtest/gtest.h>

#include "tests/sound/loopback_recorder.h"

namespace switchback::desktop::audio {
namespace {

// The power between two frequencies, in steps of 25 Hz.
double power_between(Samples samples, int low, int high) {
  double sum = 0;
  for (int hertz = low; hertz < high; hertz += 25) sum += square(amplitude_at(samples, hertz));
  return sum;
}

double brightness(const AudibleSounds& heard) {
  LoopbackRecorder recorder;
  recorder.record(0.15,
                  [&](double now) { return now == 0 ? heard : AudibleSounds{{}, heard.vehicles}; });
  const Samples samples = recorder.between(0, 0.1);
  EXPECT_GT(rms(samples), 0.005);
  return power_between(samples, 1000, 3500) / power_between(samples, 25, 1000);
}

TEST(Landing, IsDullerThanACrash) {
  const Impact crash{{5, 0, 0}, 0.5};
  Impact landing = crash;
  landing.cushioned = true;
  EXPECT_LT(brightness({.impacts = {landing}}), brightness({.impacts = {crash}}) / 4);
}

TEST(Scrape, IsMostlyTreble) {
  EXPECT_GT(brightness({.vehicles = {{VehicleId{1}, {5, 0, 0}, {}, {}, {.scrape = 1}}}}), 3);
}

}  // namespace
}  // namespace switchback::desktop::audio
