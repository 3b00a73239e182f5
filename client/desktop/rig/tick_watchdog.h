// Tells whether a drive is live, for hardware that must stop moving when it is not.
#pragma once

#include <optional>

#include "client/desktop/session/client_session.h"

namespace switchback::desktop {

class TickWatchdog {
 public:
  // Prediction ticks on without a server, so its silence counts too.
  static bool hears_server(const ClientSession& session) {
    return !session.ended() && session.replica().silence() < kMaxSilence;
  }

  void on_tick() { last_tick_.reset(); }
  // Whether ticks have stopped, as in a pause or at the end of a connection.
  bool has_expired(double now) {
    if (!last_tick_) last_tick_ = now;
    return now - *last_tick_ > kTickTimeout;
  }

 private:
  static constexpr double kMaxSilence = 0.5;   // s
  static constexpr double kTickTimeout = 0.1;  // s

  std::optional<double> last_tick_;
};

}  // namespace switchback::desktop
