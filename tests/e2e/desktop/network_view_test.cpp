#include <gmock/gmock.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

TEST_F(DesktopClient, NetworkViewChangesTheLinkOfAClientThatStartedWithNone) {
  const Server server;
  // A pixel is two of the interface's units.
  const Display display("550x360");
  Process client("switchback-client",
                 {"--connect", server.address(), "--quality", "low", "--window", "550x360"},
                 display.environment());
  ASSERT_TRUE(client.wait_for_line("playing on level")) << client.errors();
  display.keys({"key", "n"});
  ASSERT_TRUE(client.wait_for_line("the network view is open"));

  // The middle of the round trip's slider, which runs to 600 ms, once the card is there.
  std::optional<std::string> link;
  ASSERT_TRUE(wait_until([&] {
    display.keys({"mousemove", "117", "190", "click", "1"});
    link = client.wait_for_line("the emulated link is rtt=", std::chrono::milliseconds(500));
    return link.has_value();
  })) << client.errors();
  EXPECT_NEAR(std::stod(link.value_or("0")), 300, 5);

  display.keys({"key", "o", "key", "b"});
  EXPECT_TRUE(client.wait_for_line("the correction mode is direct"));
  EXPECT_TRUE(client.wait_for_line("put on the server's state"));
}

}  // namespace
}  // namespace switchback
