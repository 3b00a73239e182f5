// One direction of an emulated link: it decides whether and when each datagram arrives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "common/core/inline_vector.h"
#include "common/core/random.h"
#include "common/net/link_spec.h"

namespace switchback {

class LinkEmulator {
 public:
  explicit LinkEmulator(std::uint64_t seed) : random_(seed) {}

  // When a datagram of `size` bytes that is sent at `now` arrives: never, once or twice.
  InlineVector<double, 2> arrivals(const LinkSpec& spec, double now, std::size_t size);
  // Outages and traces count from here. Without a call, they count from the first datagram.
  void start(double now) { start_ = start_.value_or(now); }

 private:
  bool loses(const LinkSpec& spec);
  std::optional<double> leave_queue(const LinkSpec& spec, double now, std::size_t size);
  double delay(const LinkSpec& spec, double elapsed);

  Random random_;
  std::optional<double> start_;
  bool lost_last_ = false;
  double busy_until_ = -1e300;
};

// The datagrams on their way through one direction of a link.
template <class Datagram>
class DelayLine {
 public:
  explicit DelayLine(std::uint64_t seed) : emulator_(seed) {}

  void start(double now) { emulator_.start(now); }
  void send(const LinkSpec& spec, double now, const Datagram& datagram, std::size_t size) {
    if (in_flight_.size() >= kMaxInFlight) return;
    for (const double time : emulator_.arrivals(spec, now, size)) {
      in_flight_.emplace(time, datagram);
    }
  }
  // The next one that has arrived by `now`.
  std::optional<Datagram> receive(double now) {
    // The margin keeps a delay of whole ticks from rounding up to one more.
    if (in_flight_.empty() || in_flight_.begin()->first > now + 1e-6) return std::nullopt;
    return std::move(in_flight_.extract(in_flight_.begin()).mapped());
  }
  bool empty() const { return in_flight_.empty(); }

 private:
  static constexpr std::size_t kMaxInFlight = 16384;

  LinkEmulator emulator_;
  std::multimap<double, Datagram> in_flight_;
};

}  // namespace switchback
