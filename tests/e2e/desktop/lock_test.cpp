#include <gtest/gtest.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

// The client asks for the opposite of what the server's roster last said.
TEST_F(DesktopClient, AVehicleStartsLockedAndOneKeyUnlocksAndLocksIt) {
  const Server server({"--vehicle", "crane"});
  const Display display;
  ClientProcess client(server.client({"--vehicle", "crane"}), display.environment());
  ASSERT_TRUE(client.reaches("seat", testing::EndsWith("driver, seat 1 of 2")));
  ASSERT_TRUE(client.reaches("locked", "true"));
  display.keys({"key", "y"});
  ASSERT_TRUE(client.reaches("locked", "false"));
  display.keys({"key", "y"});
  EXPECT_TRUE(client.reaches("locked", "true"));
}

}  // namespace
}  // namespace switchback
