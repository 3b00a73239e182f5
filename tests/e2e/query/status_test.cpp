// What switchback-server says to status queries, on loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/replica/replica.h"
#include "common/net/query/status_query.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "common/program/version.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using Arguments = std::vector<std::string>;

class ServerStatusQuery : public testing::Test {
 protected:
  Arguments on_loopback(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--bind", "127.0.0.1", "--port", "0", "--seconds", "300",
                                       "--vehicle", "sedan", "--state-dir", folder.path()});
    return arguments;
  }
  void start(const Arguments& arguments) {
    server.emplace(on_loopback(arguments));
    address = resolve_address(server->address());
  }
  // Asks again and again, and does `meanwhile`, until the status is as wanted.
  ServerStatus wait_for_status(const std::function<bool(const ServerStatus&)>& wanted) {
    EXPECT_TRUE(wait_until([&] {
      meanwhile();
      query.ask(address, steady_seconds());
      query.poll(steady_seconds());
      const QueryResult& result = *query.find(address);
      return result.state == QueryResult::State::kAnswered && wanted(result.status);
    }));
    return query.find(address)->status;
  }

  TemporaryDirectory folder;
  std::optional<ServerProcess> server;
  Address address;
  StatusQuery query;
  std::function<void()> meanwhile = [] {};
};

TEST_F(ServerStatusQuery, TellsTheSettingsAndWhoComesAndGoes) {
  start({"--name", "山路 {} %s", "--mode", "race", "--ai", "2", "--max-players", "300"});
  const ServerStatus empty =
      wait_for_status([](const auto& each) { return each.players.size() == 2; });
  EXPECT_EQ(empty.info, (ServerInfo{.name = "山路 {} %s",
                                    .level = "Circuit",
                                    .mode = "race",
                                    .version = product_version(),
                                    .bots = 2,
                                    .max_players = 300,
                                    .protocol = kProtocolVersion,
                                    .physics = kPhysicsVersion}));

  const auto transport = secure_client(connect_udp({address}));
  Replica replica(*transport, {.name = "Jo"});
  meanwhile = [&] {
    while (replica.advance(steady_seconds(), {})) continue;
  };
  const ServerStatus joined = wait_for_status([](const ServerStatus& each) {
    return each.info.players == 1 && each.players.size() == 3 && each.players[0].seconds > 0;
  });
  ASSERT_EQ(joined.players.size(), 3);
  EXPECT_EQ(joined.players[0].name, "Jo");
  EXPECT_THAT(joined.players[1].name, testing::StartsWith("AI "));
  EXPECT_LT(joined.players[0].seconds, joined.players[1].seconds);

  replica.leave();
  wait_for_status([](const ServerStatus& each) { return each.info.players == 0; });
}

TEST_F(ServerStatusQuery, WithAPasswordItCountsItsPlayersAndNamesNone) {
  start({"--ai", "2", "--password-file", folder.write("password", "open sesame\n")});
  const auto transport = secure_client(connect_udp({address}), {.password = "open sesame"});
  Replica replica(*transport, {.name = "Jo"});
  meanwhile = [&] {
    while (replica.advance(steady_seconds(), {})) continue;
  };
  const ServerStatus status =
      wait_for_status([](const auto& each) { return each.info.players == 1; });
  EXPECT_TRUE(status.info.password);
  EXPECT_THAT(status.players, testing::IsEmpty());
}

TEST_F(ServerStatusQuery, HasADefaultNameAndNoPassword) {
  start({"--level", "proving-ground"});
  const ServerInfo info = wait_for_status([](const ServerStatus&) { return true; }).info;
  EXPECT_EQ(info.name, "Switchback server");
  EXPECT_EQ(info.mode, "free");
  EXPECT_FALSE(info.password);
}

TEST_F(ServerStatusQuery, ANameThatCannotBeToldIsRefused) {
  for (const auto& [name, reason] : {std::pair<std::string, std::string>{"", "is empty"},
                                     {std::string(64, 'x'), "1 to 63 bytes"},
                                     {"two\nlines", "control characters"}}) {
    const ProcessResult finished = run_to_end("switchback-server", on_loopback({"--name", name}));
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, testing::HasSubstr("--name"));
    EXPECT_THAT(finished.errors, testing::HasSubstr(reason));
  }
}

}  // namespace
}  // namespace switchback
