// A gunner's taps reach the server, each exactly once, however late.
#include <gtest/gtest.h>

#include "tests/net/fixtures.h"

namespace switchback {
namespace {

TEST(ButtonTaps, EachActsOnceWhetherItIsOnTimeLateOrLostInAnOutage) {
  for (const double outage : {0.0, 0.3, 2.0}) {
    for (const auto button : {&Input::fire, &Input::grip, &Input::next_arm, &Input::turn_load}) {
      Session session(setup_with({"crane"}, plane_level()));
      SessionClient& player = session.join(kSlowLink);
      session.run(1);
      int presses = 0;
      bool was_down = false;
      session.after_server_tick = [&] {
        const bool is_down = session.truth(player.id()).controls.*button;
        if (!std::exchange(was_down, is_down) && is_down) ++presses;
      };
      if (outage > 0) player.link() = parse_link_spec("rtt=150,loss=100");
      for (const bool down : {true, false, true, false, true, false}) {
        player.input.*button = down;
        session.run(0.04);
      }
      session.run(outage);
      player.link() = parse_link_spec(kSlowLink);
      session.run(3);
      EXPECT_EQ(presses, 3) << outage;
      EXPECT_FALSE(was_down) << outage;
    }
  }
}

}  // namespace
}  // namespace switchback
