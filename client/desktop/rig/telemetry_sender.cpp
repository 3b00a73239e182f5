// Sends the followed vehicle's telemetry to a dashboard or a motion rig.
#include <stdexcept>
#include <utility>

#include "client/desktop/rig/forza_dash.h"
#include "client/desktop/rig/rig_tools.h"
#include "client/desktop/rig/tick_watchdog.h"
#include "common/platform/log.h"
#include "common/platform/socket.h"

namespace switchback::desktop {
namespace {

class TelemetrySender final : public Tool {
 public:
  explicit TelemetrySender(const Preferences& preferences) : preferences_(preferences) {}
  ~TelemetrySender() override { go_idle(); }

  void on_tick(ClientSession& session) override {
    watchdog_.on_tick();
    if (setting_ != preferences_.telemetry) open();
    if (!socket_) return;
    const Replica& replica = session.replica();
    const ShownVehicle* vehicle = replica.find(session.followed_vehicle());
    if (vehicle == nullptr) return go_idle();
    const World& world = *replica.world();
    const RaceProgress& progress =
        timer_.update(world, vehicle->state, replica.tick(), replica.values());
    if (!TickWatchdog::hears_server(session)) return go_idle();
    socket_->send(address_, dash_packet(world, *vehicle, replica.tick(), progress));
    live_ = true;
  }

  void on_advance(const ClientSession& /*session*/, double now) override {
    if (watchdog_.has_expired(now)) go_idle();
  }

 private:
  void open() {
    go_idle();
    socket_.reset();
    timer_ = {};
    setting_ = preferences_.telemetry;
    if (setting_.empty()) return;
    try {
      address_ = parse_telemetry_address(setting_);
      socket_.emplace(Address{address_.is_loopback() ? kLoopback : 0});
      log::info("sending telemetry to {}", to_string(address_));
    } catch (const std::runtime_error& error) {
      log::warning("no telemetry is sent to \"{}\": {}", printable(setting_), error.what());
    }
  }

  void go_idle() {
    constexpr int kCopies = 3;  // since one may be lost
    if (!std::exchange(live_, false)) return;
    for (int i = 0; i < kCopies; ++i) socket_->send(address_, idle_dash_packet());
  }

  const Preferences& preferences_;
  std::string setting_;  // that `socket_` was opened for
  Address address_;
  std::optional<UdpSocket> socket_;
  TickWatchdog watchdog_;
  RaceTimer timer_;
  bool live_ = false;  // the last datagram said that a race is on
};

}  // namespace

std::unique_ptr<Tool> make_telemetry_sender(const Preferences& preferences) {
  return std::make_unique<TelemetrySender>(preferences);
}

}  // namespace switchback::desktop
