// What the tests of replication share.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/load.h"
#include "common/net/secure_transport.h"
#include "proto/state/snapshot.h"
#include "tests/support/rig/scenes.h"
#include "tests/support/session/session.h"

namespace switchback {

inline constexpr std::string_view kSlowLink = "rtt=150";
inline constexpr std::string_view kRoughLink = "rtt=150,jitter=20,loss=5";

inline SessionSetup setup_on(Level level = plane_level(1, 0, 16000)) {
  return {std::make_shared<const Level>(std::move(level)), {{"ref", reference_car()}}};
}

// Offers these shipped vehicles, so that the nth is model n.
inline SessionSetup setup_with(const std::vector<std::string>& names,
                               Level level = plane_level(1, 0, 16000)) {
  SessionSetup setup{std::make_shared<const Level>(std::move(level))};
  for (const std::string& name : names) setup.vehicles.push_back({name, load_vehicle(name)});
  return setup;
}

// Five meters deep everywhere.
inline Level sea_level() {
  Level level = plane_level(1, 0, 16000);
  level.waters.push_back({.size = {16000, 16000}, .height = 5, .wave_height = 0.3});
  return level;
}

inline Level sleepy_level() {
  Level level = plane_level();
  level.sleep = true;
  return level;
}

inline ReplicaSettings correcting(CorrectionMode mode) { return {.correction = {.mode = mode}}; }

// Steers and brakes abruptly, as a function of the tick.
inline Input weaving(Tick tick) {
  const Tick phase = tick / 25 % 6;
  return {.throttle = phase == 5 ? -0.3F : 0.7F,
          .steer = 0.06F * static_cast<float>(phase % 3 - 1)};
}

// Codes a state at full precision, and adds it to a snapshot of any size.
inline bool add_update(SnapshotWriter& writer, const QuantizedState& state,
                       const Baseline& baseline = {}, const UpdateReference& reference = {}) {
  BitWriter code;
  const BitRange delta = write_delta(code, state, Precision::kFull, baseline);
  return writer.try_update(code, delta, baseline.state != nullptr ? &reference : nullptr,
                           kMaxReliableSize);
}

// Keeps every sighting from the clients that it watches.
class ErrorRecorder {
 public:
  using Filter = std::function<bool(const ErrorSample&)>;

  explicit ErrorRecorder(Session& session) {
    session.after_server_tick = [this, &session] {
      for (const ErrorSample& each : probe_.compare(session.world())) samples.push_back(each);
    };
  }

  void watch(SessionClient& client, const std::function<Input(Tick)>& drive = {}) {
    client.after_tick = [this, drive](SessionClient& each) {
      probe_.record(*each.replica);
      if (drive) each.input = drive(each.replica->tick());
    };
  }

  // Infinite if none pass the filter, so that a bound on nothing fails.
  double error(double share, const Filter& filter = &ErrorSample::own) const {
    std::vector<double> errors;
    for (const ErrorSample& each : samples) {
      if (filter(each)) errors.push_back(each.error);
    }
    return errors.empty() ? INFINITY : percentile(errors, share);
  }

  std::vector<ErrorSample> samples;

 private:
  ErrorProbe probe_;
};

// Speaks to the server in raw messages.
class RawPeer {
 public:
  explicit RawPeer(Session& session)
      : session_(session), transport_(secure_client(session.network.connect())) {
    run(0.2);
  }

  void send(Channel channel, ByteView bytes) { transport_->send(server_, channel, bytes); }
  void send(const ClientMessage& message) { send(Channel::kMessages, encode_message(message)); }
  void run(double seconds) {
    const double end = session_.now() + seconds;
    while (session_.now() < end) tick();
  }
  void tick() {
    transport_->flush(session_.now());
    session_.tick();
    for (const TransportEvent& event : transport_->poll(session_.now())) {
      server_ = event.peer;
      if (event.type == TransportEvent::Type::kDisconnected) disconnected = true;
      if (event.type != TransportEvent::Type::kMessage) continue;
      if (event.channel == Channel::kState) {
        snapshots.emplace_back(event.message.begin(), event.message.end());
      } else {
        messages.push_back(decode_server_message(event.message).value());
      }
    }
  }
  // The last of its type, or null.
  template <class T>
  const T* received() const {
    const T* last = nullptr;
    for (const ServerMessage& message : messages) {
      if (const T* found = std::get_if<T>(&message)) last = found;
    }
    return last;
  }

  std::vector<ServerMessage> messages;
  std::vector<Bytes> snapshots;
  bool disconnected = false;

 private:
  Session& session_;
  std::unique_ptr<Transport> transport_;
  PeerId server_ = kNoPeer;
};

}  // namespace switchback
