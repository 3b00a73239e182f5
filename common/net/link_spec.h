// What an emulated network does to datagrams, as `--link` gives it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// Round trips measured on a real network, for the link emulator to replay.
struct LinkTrace {
  struct Sample {
    double time = 0;  // seconds from the first sample
    double rtt = 0;   // seconds
  };
  std::vector<Sample> samples;  // in order of time

  // That of the latest sample. The trace repeats.
  double rtt_at(double time) const;
};

// Rows of milliseconds, split by spaces, tabs, commas or semicolons: the columns that a heading
// names, or else `sent rtt` or `sent received rtt`. Both throw InputError, and are in
// switchback_net_files.
LinkTrace parse_link_trace(std::string_view text, std::string_view name);
LinkTrace load_link_trace(const std::string& path);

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
