// A player is a public key.
#include <gtest/gtest.h>

#include "tests/net/fixtures.h"

namespace switchback {
namespace {

TEST(Identity, ARestartedClientGetsItsVehicleBackWithoutAToken) {
  Session session(setup_on());
  const Identity key = generate_identity();
  SessionClient& first = session.join("", {}, key);
  const VehicleId vehicle = first.id();
  session.kill(first);
  session.run(3);
  EXPECT_EQ(session.join("", {}, key).id(), vehicle);
  EXPECT_EQ(session.world().state().vehicles.size(), 1U);
}

TEST(Identity, TwoRunningClientsWithOneKeyAreTwoPlayers) {
  Session session(setup_on());
  const SessionClient& first = session.join();
  EXPECT_NE(session.join("", {}, first.identity).id(), first.id());
  EXPECT_EQ(first.replica->phase(), Phase::kPlaying);
}

TEST(Identity, ATokenIsWorthlessWithAnotherKey) {
  Session session(setup_on());
  SessionClient& owner = session.join();
  const VehicleId vehicle = owner.id();
  const ResumeToken token = owner.replica->resume_token();
  session.kill(owner);
  session.run(3);
  EXPECT_NE(session.join("", {.resume = token}).id(), vehicle);
}

}  // namespace
}  // namespace switchback
