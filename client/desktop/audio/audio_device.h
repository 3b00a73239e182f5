// An OpenAL device, whose context is the current one while it lives. There is one at a time.
#pragma once

#include <AL/alc.h>

#include <memory>
#include <span>

namespace switchback::desktop::audio {

class AudioDevice {
 public:
  // The system's default output. Null, with nothing printed, when there is none.
  static std::unique_ptr<AudioDevice> open();
  // One that mixes into memory at kSampleRate, when `render` is called.
  static std::unique_ptr<AudioDevice> open_loopback();

  AudioDevice(ALCdevice* device, ALCcontext* context) : device_(device), context_(context) {}
  AudioDevice(const AudioDevice&) = delete;
  AudioDevice& operator=(const AudioDevice&) = delete;
  ~AudioDevice();

  // False once it has been unplugged.
  bool connected() const;
  // Of a loopback device: left and right samples in turn.
  void render(std::span<float> samples);

 private:
  ALCdevice* device_;
  ALCcontext* context_;
};

}  // namespace switchback::desktop::audio
