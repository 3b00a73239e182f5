#include <gmock/gmock.h>

#include <string>

#include "common/core/error.h"
#include "common/net/link_spec.h"

namespace switchback {
namespace {

auto refuses_with(const std::string& ending) {
  return testing::ThrowsMessage<InputError>(testing::EndsWith(ending));
}

TEST(LinkTraceFile, IsQuotedOnlyOnceItHasAHeadingOrTwoSoundRows) {
  EXPECT_THAT([] { parse_link_trace("1000 hunter2\n", "t"); },
              refuses_with("t:1: column 2 needs a plain number of milliseconds"));
  EXPECT_THAT([] { parse_link_trace("sent rtt\n0 4O\n", "t"); }, refuses_with("not \"4O\""));
  EXPECT_THAT([] { parse_link_trace("0 1\n1 1\n2 4O\n", "t"); }, refuses_with("not \"4O\""));
}

TEST(LinkTraceFile, RowsAreLimitedInNumberAndLength) {
  std::string rows;
  for (int i = 0; i <= 7'000'000; ++i) rows += "1 1\n";
  EXPECT_THAT([&] { parse_link_trace(rows, "t"); }, refuses_with("limit of 7000000 rows"));
  EXPECT_THAT([] { parse_link_trace(std::string(300'000, ','), "t"); }, refuses_with("256 KiB"));
}

}  // namespace
}  // namespace switchback
