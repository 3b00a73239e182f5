// Percentiles of any number of samples, in fixed memory.
#pragma once

#include <array>
#include <cstdint>

namespace switchback {

class Histogram {
 public:
  // Samples under a millionth count as 0.
  void add(double sample);

  std::uint64_t count() const { return count_; }
  double max() const { return max_; }
  // What `share` of the samples do not exceed, rounded up by at most 1%. With no samples, 0.
  double percentile(double share) const;

 private:
  std::array<std::uint64_t, 3072> buckets_{};
  std::uint64_t count_ = 0;
  double max_ = 0;
};

}  // namespace switchback
