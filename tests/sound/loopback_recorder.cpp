#include "tests/sound/loopback_recorder.h"

#include <stdexcept>

namespace switchback::desktop::audio {
namespace {

AudioDevice& required(const std::unique_ptr<AudioDevice>& device) {
  if (!device) throw std::runtime_error("OpenAL has no loopback device");
  return *device;
}

std::size_t samples_in(double seconds) {
  return static_cast<std::size_t>(std::llround(seconds * kSampleRate));
}

}  // namespace

LoopbackRecorder::LoopbackRecorder(std::unique_ptr<AudioDevice> opened, double volume)
    : device(required(opened)), speakers(std::move(opened), volume) {}

void LoopbackRecorder::record(const AudibleSounds& heard, double until) {
  speakers.play(heard);
  std::vector<float> both(2 * (std::max(samples_in(until), left.size()) - left.size()));
  if (!both.empty()) device.render(both);
  for (std::size_t i = 0; i < both.size(); i += 2) {
    left.push_back(both[i]);
    right.push_back(both[i + 1]);
  }
}

void LoopbackRecorder::record(double seconds, const std::function<AudibleSounds(double)>& listen) {
  const std::size_t end = samples_in(now() + seconds);
  while (left.size() < end) record(listen(now()), now() + 0.002);
}

Samples LoopbackRecorder::between(double from, double to) const {
  if (samples_in(to) > left.size()) throw std::out_of_range("past the end of the tape");
  return Samples(left).subspan(samples_in(from), samples_in(to) - samples_in(from));
}

double rms(Samples samples) {
  double sum = 0;
  for (const float sample : samples) sum += square(sample);
  return std::sqrt(sum / static_cast<double>(samples.size()));
}

double peak(Samples samples) {
  float most = 0;
  for (const float sample : samples) most = std::max(most, std::abs(sample));
  return most;
}

double steepest(Samples samples) {
  float most = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    most = std::max(most, std::abs(samples[i] - samples[i - 1]));
  }
  return most;
}

double amplitude_at(Samples samples, double frequency) {
  const auto count = static_cast<double>(samples.size());
  Oscillator probe;
  Oscillator window;
  probe.tune(frequency);
  window.tune(kSampleRate / count);
  Vec2 sum;
  for (const float sample : samples) {
    probe.advance();
    window.advance();
    sum = sum + Vec2{probe.cos(), probe.sin()} * (sample * (1 - window.cos()));
  }
  return 2 * length(sum) / count;
}

double strongest_between(Samples samples, double low, double high) {
  double best = low;
  double most = 0;
  for (double frequency = low; frequency < high; frequency *= 1.002) {
    const double amplitude = amplitude_at(samples, frequency);
    if (amplitude > most) best = frequency;
    most = std::max(most, amplitude);
  }
  return best;
}

std::vector<double> onsets(Samples samples, double threshold) {
  std::vector<double> times;
  double last = -1;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::abs(samples[i]) < threshold) continue;
    const double time = static_cast<double>(i) / kSampleRate;
    if (time - last > 0.1) times.push_back(time);
    last = time;
  }
  return times;
}

}  // namespace switchback::desktop::audio
