#include "common/core/assert.h"

#include <gtest/gtest.h>

#include "common/core/inline_vector.h"

namespace switchback {
namespace {

#ifdef SWITCHBACK_ASSERTIONS
TEST(AssertDeathTest, AFalseConditionAbortsAndSaysWhere) {
  const int wheels = 3;
  SB_ASSERT(wheels == 3);
  EXPECT_DEATH(SB_ASSERT(wheels == 4), "assert_test.cpp:[0-9]+: assertion failed: wheels == 4");
}

TEST(AssertDeathTest, AnInlineVectorGuardsItsBounds) {
  InlineVector<int, 1> list;
  EXPECT_DEATH(list.back(), "assertion failed");
  list.push_back(7);
  EXPECT_DEATH(list[1], "assertion failed");
  EXPECT_DEATH(list.push_back(8), "assertion failed");
}
#else
TEST(Assert, DoesNotEvaluateItsCondition) {
  InlineVector<int, 1> list;
  SB_ASSERT(list.emplace_back(0) == 1);
  EXPECT_TRUE(list.empty());
}
#endif

}  // namespace
}  // namespace switchback
