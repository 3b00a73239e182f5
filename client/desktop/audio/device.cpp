#include "client/desktop/audio/device.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alc.h>
#include <AL/alext.h>

#include <vector>

#include "client/desktop/audio/waves.h"
#include "client/desktop/platform/quiet_errors.h"

namespace switchback::desktop::audio {

struct Device::Handles {
  ALCdevice* device = nullptr;
  ALCcontext* context = nullptr;
};

namespace {

constexpr ALCint kMixesPerSecond = 100;

std::unique_ptr<Device> start(ALCdevice* device, std::vector<ALCint> attributes) {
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
  return std::make_unique<Device>(
      std::make_unique<Device::Handles>(Device::Handles{device, context}));
}

}  // namespace

std::unique_ptr<Device> Device::open() {
  // With no sound card, ALSA and OpenAL each print their search for one.
  const QuietErrors quiet;
  return start(alcOpenDevice(nullptr), {ALC_REFRESH, kMixesPerSecond});
}

std::unique_ptr<Device> Device::open_loopback() {
  const QuietErrors quiet;
  return start(alcLoopbackOpenDeviceSOFT(nullptr),
               {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT});
}

Device::Device(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}

Device::~Device() {
  alcMakeContextCurrent(nullptr);
  alcDestroyContext(handles_->context);
  alcCloseDevice(handles_->device);
}

bool Device::connected() const {
  ALCint connected = ALC_TRUE;
  alcGetIntegerv(handles_->device, ALC_CONNECTED, 1, &connected);
  return connected != ALC_FALSE;
}

void Device::render(std::span<float> samples) {
  alcRenderSamplesSOFT(handles_->device, samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

}  // namespace switchback::desktop::audio
