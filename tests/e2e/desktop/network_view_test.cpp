#include <gmock/gmock.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

TEST_F(DesktopClient, NetworkViewChangesTheLinkOfAClientThatStartedWithNone) {
  const Server server;
  // A pixel is two of the interface's units.
  const Display display("550x360");
  ClientProcess client({"--connect", server.address(), "--quality", "low", "--window", "550x360"},
                       display.environment());
  ASSERT_TRUE(client.reaches("screen", "playing"));
  display.keys({"key", "n"});

  // The middle of the round trip's slider, which runs to 600 ms, once the card is there.

  ASSERT_TRUE(wait_until([&] {
    display.keys({"mousemove", "117", "190", "click", "1", "sleep", "0.5"});
    return client.value("link_rtt_ms") != "0";
  })) << client.errors();
  EXPECT_NEAR(std::stod(client.value("link_rtt_ms")), 300, 5);

  display.keys({"key", "b", "key", "o"});
  EXPECT_TRUE(client.reaches("correction_mode", "direct"));
  client.stop();
  EXPECT_THAT(client.errors(), testing::HasSubstr("put on the server's state"));
}

}  // namespace
}  // namespace switchback
