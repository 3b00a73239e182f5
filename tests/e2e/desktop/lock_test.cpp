#include <gtest/gtest.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

// The client asks for the opposite of what the server's roster last said.
TEST_F(DesktopClient, AVehicleStartsLockedAndOneKeyUnlocksAndLocksIt) {
  const Server server({"--vehicle", "crane"});
  const Display display;
  Process client("switchback-client", server.client({"--vehicle", "crane"}), display.environment());
  ASSERT_TRUE(client.wait_for_line("driver, seat 1 of 2")) << client.errors();
  const auto press_until = [&](std::string_view wanted) {
    return wait_until([&] {
      display.keys({"key", "y", "sleep", "0.3"});
      const std::string log = client.errors();
      return log.find(wanted, log.find("asking to unlock")) != std::string::npos;
    });
  };
  ASSERT_TRUE(press_until("asking to unlock")) << client.errors();
  EXPECT_TRUE(press_until("asking to lock")) << client.errors();
}

}  // namespace
}  // namespace switchback
