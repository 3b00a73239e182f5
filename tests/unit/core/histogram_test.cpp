#include "common/core/histogram.h"

#include <gtest/gtest.h>

namespace switchback {
namespace {

TEST(Histogram, PercentilesAreAtMostOnePercentHigh) {
  Histogram histogram;
  EXPECT_EQ(histogram.percentile(0.5), 0);
  for (int i = 0; i < 1000; ++i) histogram.add(i / 1000.0);
  EXPECT_EQ(histogram.percentile(0.001), 0);
  EXPECT_GE(histogram.percentile(0.95), 0.949);
  EXPECT_LE(histogram.percentile(0.95), 0.949 * 1.01);
  EXPECT_EQ(histogram.percentile(1), 0.999);
  histogram.add(1e30);
  EXPECT_EQ(histogram.percentile(1), 1e30);
}

}  // namespace
}  // namespace switchback
