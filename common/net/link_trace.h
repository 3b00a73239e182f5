// Round trips measured on a real network, for the link emulator to replay.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace switchback {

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

}  // namespace switchback
