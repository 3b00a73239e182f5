// What an emulated network does to datagrams, as `--link` gives it.
#pragma once

#include <memory>
#include <string_view>

namespace switchback {

struct LinkTrace;

// Everything but the round trip applies to each direction by itself.
struct LinkSpec {
  double rtt_ms = 0;
  double jitter_ms = 0;  // uniform, plus or minus; it may reorder
  double loss_percent = 0;
  double burst = 0;            // mean length of a run of losses; 0 makes losses independent
  double reorder_percent = 0;  // held back 60 ms, so that later datagrams overtake them
  double duplicate_percent = 0;
  double rate_kbits = 0;  // 0 is no cap
  // The link is down for `outage_s`, starting `outage_at_s` after its first datagram, and again
  // every `outage_every_s` unless that is 0.
  double outage_s = 0;
  double outage_at_s = 5;
  double outage_every_s = 0;
  std::shared_ptr<const LinkTrace> trace;  // measured delays, which add to the above
  bool cut = false;                        // loses everything that is sent while it is set

  bool operator==(const LinkSpec&) const = default;
};

// From text such as "rtt=150,jitter=20,loss=5". Throws InputError. In switchback_net_files.
LinkSpec parse_link_spec(std::string_view text);

}  // namespace switchback
