#include "common/core/histogram.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "common/core/assert.h"

namespace switchback {

// Bucket n, from 1, ends at kSmallest * kRatio^n.
constexpr double kSmallest = 1e-6;
constexpr double kRatio = 1.01;

void Histogram::add(double sample) {
  const auto last = static_cast<double>(buckets_.size() - 1);
  const double bucket =
      sample < kSmallest ? 0 : 1 + std::log(sample / kSmallest) / std::log(kRatio);
  ++buckets_[static_cast<std::size_t>(std::fmin(bucket, last))];
  ++count_;
  // A NaN stays, so that a report shows it.
  if (std::isnan(sample) || sample > max_) max_ = sample;
}

double Histogram::percentile(double share) const {
  SB_ASSERT(share >= 0 && share <= 1);
  std::uint64_t below = 0;
  for (std::size_t bucket = 0; bucket + 1 < buckets_.size(); ++bucket) {
    below += buckets_[bucket];
    if (static_cast<double>(below) < share * static_cast<double>(count_)) continue;
    return bucket == 0 ? 0 : std::min(max_, kSmallest * std::pow(kRatio, bucket));
  }
  return max_;
}

}  // namespace switchback
