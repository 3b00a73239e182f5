#include "client/desktop/audio/audio_device.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

#include <vector>

#include "client/desktop/audio/dsp.h"
#include "client/desktop/platform/stderr_silencer.h"

namespace switchback::desktop::audio {
namespace {

constexpr ALCint kMixesPerSecond = 100;

std::unique_ptr<AudioDevice> start(ALCdevice* device, std::vector<ALCint> attributes) {
  if (device == nullptr) return nullptr;
  // The limiter catches a peak that `headroom` did not foresee.
  attributes.insert(attributes.end(),
                    {ALC_FREQUENCY, kSampleRate, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0});
  ALCcontext* context = alcCreateContext(device, attributes.data());
  if (context == nullptr) {
    alcCloseDevice(device);
    return nullptr;
  }
  alcMakeContextCurrent(context);
  return std::make_unique<AudioDevice>(device, context);
}

}  // namespace

std::unique_ptr<AudioDevice> AudioDevice::open() {
  // With no sound card, ALSA and OpenAL each print their search for one.
  const StderrSilencer quiet;
  return start(alcOpenDevice(nullptr), {ALC_REFRESH, kMixesPerSecond});
}

std::unique_ptr<AudioDevice> AudioDevice::open_loopback() {
  const StderrSilencer quiet;
  return start(alcLoopbackOpenDeviceSOFT(nullptr),
               {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT});
}

AudioDevice::~AudioDevice() {
  alcMakeContextCurrent(nullptr);
  alcDestroyContext(context_);
  alcCloseDevice(device_);
}

bool AudioDevice::connected() const {
  ALCint connected = ALC_TRUE;
  alcGetIntegerv(device_, ALC_CONNECTED, 1, &connected);
  return connected != ALC_FALSE;
}

void AudioDevice::render(std::span<float> samples) {
  alcRenderSamplesSOFT(device_, samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

}  // namespace switchback::desktop::audio
