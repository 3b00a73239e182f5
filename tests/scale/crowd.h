// A server and many light bots in virtual time, with a spy on what the server sends.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "client/bots/light_bot.h"
#include "client/replica/content_cache.h"
#include "common/content/load.h"
#include "common/net/memory_network.h"
#include "common/platform/log.h"
#include "server/authority/authority.h"
#include "tests/support/rig/scenes.h"

namespace switchback {

class SpyTransport final : public Transport {
 public:
  explicit SpyTransport(std::unique_ptr<Transport> inner) : inner_(std::move(inner)) {}

  std::span<const TransportEvent> poll(double now) override {
    const NetworkCall inside(*this);
    return inner_->poll(now);
  }
  void send(PeerId peer, Channel channel, ByteView message) override {
    const NetworkCall inside(*this);
    if (on_send) on_send(channel, message);
    inner_->send(peer, channel, message);
  }
  void flush(double now) override {
    const NetworkCall inside(*this);
    inner_->flush(now);
  }
  void disconnect(PeerId peer, DisconnectReason reason) override {
    inner_->disconnect(peer, reason);
  }
  bool closing() const override { return inner_->closing(); }
  std::size_t max_unreliable_size() const override { return inner_->max_unreliable_size(); }
  std::size_t overhead() const override { return inner_->overhead(); }
  std::optional<PeerInfo> info(PeerId peer) const override { return inner_->info(peer); }
  Traffic traffic() const override { return inner_->traffic(); }

  std::function<void(Channel, ByteView)> on_send;
  std::function<void(bool)> on_network_call;  // true on the way into the network

 private:
  struct NetworkCall {
    explicit NetworkCall(SpyTransport& owner) : spy(owner) {
      if (spy.on_network_call) spy.on_network_call(true);
    }
    ~NetworkCall() {
      if (spy.on_network_call) spy.on_network_call(false);
    }
    SpyTransport& spy;
  };

  std::unique_ptr<Transport> inner_;
};

struct BotCrowd {
  using Wrap = std::function<std::unique_ptr<Transport>(std::unique_ptr<Transport>)>;

  // Spawn points far enough apart for each bot to circle by itself.
  static std::shared_ptr<const Level> lattice() {
    Level level = plane_level(1, 0, 2000);
    level.spawns.clear();
    for (int row = 0; row < 16; ++row) {
      for (int column = 0; column < 16; ++column)
        level.spawns.push_back({.at = {46.0 * column, 46.0 * row}});
    }
    return std::make_shared<const Level>(std::move(level));
  }

  explicit BotCrowd(int threads = 1, const Wrap& wrap = std::identity())
      : listener(wrap(std::unique_ptr<Transport>(spy))),
        authority(*listener, lattice(), {{"sedan", load_vehicle("sedan")}},
                  {.max_players = 256, .interest = {.max_in_view = 9}, .threads = threads}) {
    log::set_level(log::Level::kError);
  }

  void join(int count, const LinkSpec& link = {}, const Wrap& wrap = std::identity()) {
    for (int i = 0; i < count; ++i) {
      bots.emplace_back(wrap(network.connect(link)), settings, bots.size(),
                        SnapshotReader::Depth::kWhole);
    }
  }
  void start_driving() {
    for (LightBot& bot : bots) bot.start_driving();
  }
  void run_bots() {
    for (LightBot& bot : bots) bot.run(now);
  }
  void run(double seconds) {
    for (const double end = now + seconds; now < end;) {
      run_bots();
      authority.tick(now += 1.0 / 60);
    }
  }

  MemoryNetwork network;
  SpyTransport* spy = new SpyTransport(network.listen());  // the listener owns it
  std::unique_ptr<Transport> listener;
  Authority authority;
  ReplicaSettings settings{.cache = std::make_shared<ContentCache>()};
  std::deque<LightBot> bots;
  double now = 0;
};

}  // namespace switchback
