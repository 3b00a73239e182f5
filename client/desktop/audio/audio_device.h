// An OpenAL device, whose context is the current one while it lives. There is one at a time.
#pragma once

#include <memory>
#include <span>

namespace switchback::desktop::audio {

class AudioDevice {
 public:
  // The system's default output. Null, with nothing printed, when there is none.
  static std::unique_ptr<AudioDevice> open();
  // One that mixes into memory at kSampleRate, when `render` is called.
  static std::unique_ptr<AudioDevice> open_loopback();

  struct Handles;
  explicit AudioDevice(std::unique_ptr<Handles> handles);
  ~AudioDevice();

  // False once it has been unplugged.
  bool connected() const;
  // Of a loopback device: left and right samples in turn.
  void render(std::span<float> samples);

 private:
  std::unique_ptr<Handles> handles_;
};

}  // namespace switchback::desktop::audio
