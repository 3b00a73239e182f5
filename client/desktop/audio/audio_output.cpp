#include "client/desktop/audio/audio_output.h"

#include <AL/al.h>
#include <AL/alext.h>

namespace switchback::desktop::audio {
namespace {

constexpr std::size_t kBlockSamples = 512;
constexpr ALsizei kBlocks = 6;
// Doppler's formula has a pole at the speed of sound, and a raised pitch drains the queue faster.
constexpr double kMaxSourceSpeed = 0.4 * kSpeedOfSound;

// OpenAL's listener stays at its origin, with x to the right, y up and z behind.
std::array<ALfloat, 3> for_listener(const Listener& listener, const Vec3& vector) {
  const Vec3 local = listener.frame.axes.to_local(vector);
  return narrow(Vec3{-local.y, local.z, -local.x});
}

}  // namespace

// A source and its ring of buffers.
class AudioOutput::Stream {
 public:
  Stream() {
    alGenSources(1, &source_);
    alGenBuffers(kBlocks, buffers_.data());
    alSourcef(source_, AL_REFERENCE_DISTANCE, kFullLevelRange);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    alDeleteSources(1, &source_);
    alDeleteBuffers(kBlocks, buffers_.data());
  }

  // False once the voice has been played to its end.
  bool play(Voice& voice, const Listener& listener) {
    const Vec3 offset = voice.position() - listener.frame.origin;
    alSourcefv(source_, AL_POSITION, for_listener(listener, offset).data());
    alSourcefv(source_, AL_VELOCITY,
               for_listener(listener, clamp_length(voice.velocity(), kMaxSourceSpeed)).data());

    const bool playing = read(AL_SOURCE_STATE) == AL_PLAYING;
    if (!playing && queued_ > 0) voice.fade_in();  // it ran dry
    for (ALint spent = read(AL_BUFFERS_PROCESSED); spent > 0; --spent, --queued_) {
      ALuint buffer = 0;
      alSourceUnqueueBuffers(source_, 1, &buffer);
    }
    while (queued_ < kBlocks && !voice.finished()) queue_block(voice, length(offset));
    if (!playing && queued_ > 0) alSourcePlay(source_);
    return playing || queued_ > 0;
  }

 private:
  ALint read(ALenum property) const {
    ALint value = 0;
    alGetSourcei(source_, property, &value);
    return value;
  }

  void queue_block(Voice& voice, double range) {
    std::array<float, kBlockSamples> samples{};
    voice.render(samples, range);
    const ALuint buffer = buffers_[next_];
    next_ = (next_ + 1) % buffers_.size();
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples.data(), sizeof samples, kSampleRate);
    alSourceQueueBuffers(source_, 1, &buffer);
    ++queued_;
  }

  ALuint source_ = 0;
  std::array<ALuint, kBlocks> buffers_{};
  std::size_t next_ = 0;
  ALsizei queued_ = 0;
};

AudioOutput::AudioOutput(std::unique_ptr<AudioDevice> device, double volume)
    : device_(std::move(device)), volume_(volume) {
  if (!device_) return;
  alDistanceModel(AL_INVERSE_DISTANCE_CLAMPED);
  alSpeedOfSound(kSpeedOfSound);
  while (streams_.size() <= kVoiceSlots) streams_.push_back(std::make_unique<Stream>());
}

AudioOutput::~AudioOutput() = default;

void AudioOutput::play(const AudibleSounds& heard) {
  if (!device_ || !device_->connected()) return;
  assign_voices(voices_, heard, seeds_);
  alListenerf(AL_GAIN,
              muted_ ? 0 : static_cast<ALfloat>(volume_ * headroom(voices_, heard.listener)));
  alListenerfv(
      AL_VELOCITY,
      for_listener(heard.listener, clamp_length(heard.listener.velocity, kMaxSourceSpeed)).data());
  for (std::size_t slot = 0; slot < voices_.size(); ++slot) {
    if (voices_[slot] && !streams_[slot]->play(*voices_[slot], heard.listener))
      voices_[slot].reset();
  }
  play_alarm(heard);
}

void AudioOutput::play_alarm(const AudibleSounds& heard) {
  const Alarm& alarm = heard.alarm;
  stings_ = std::min(stings_, alarm.stings);  // a new session counts from 0
  if (!alarm_ && (alarm.tension > 0 || alarm.stings > stings_)) alarm_.emplace(AlarmSynth(stings_));
  if (!alarm_) return;
  if (!alarm_->released()) {
    alarm_->follow(alarm, heard.listener);
    stings_ = alarm.stings;
  }
  if (!streams_.back()->play(*alarm_, heard.listener)) alarm_.reset();
}

}  // namespace switchback::desktop::audio
