// The query client, against servers of the test's own on loopback. Its timeouts are in virtual
// time.
#include "common/net/query/status_query.h"

#include <gtest/gtest.h>

#include <list>
#include <thread>

#include "common/net/query/a2s.h"
#include "common/net/query/status_responder.h"
#include "common/net/udp_transport.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using State = QueryResult::State;

struct MockServer {
  explicit MockServer(const std::string& name) : status{{.name = name}, {{"Jo", 0, 2}}} {}

  ServerStatus status;
  int heard = 0;
  std::function<bool(const a2s::Request&)> ignores = [](const a2s::Request&) { return false; };
  StatusResponder responder{[this] { return status; }};
  UdpServer udp = listen_udp(
      {.bind = {kLoopback, 0}, .max_peers = 1, .answer_query = [this](auto from, ByteView query) {
         ++heard;
         return ignores(a2s::decode_request(query).value()) ? Bytes{}
                                                            : responder.answer(from, query, 0);
       }});
};

class StatusQueries : public testing::Test {
 protected:
  MockServer& ask(const std::string& name) {
    MockServer& server = servers.emplace_back(name);
    query.ask(server.udp.address, now);
    return server;
  }
  bool run_until(const std::function<bool()>& done) {
    return wait_until([&] {
      for (MockServer& server : servers) server.udp.transport->poll(now);
      query.poll(now);
      return done();
    });
  }
  bool run_until_idle() {
    return run_until([&] { return !query.busy(); });
  }
  const QueryResult& result(const MockServer& server) { return *query.find(server.udp.address); }

  std::list<MockServer> servers;
  StatusQuery query;
  double now = 0;
};

TEST_F(StatusQueries, SeveralServersAnswerWhileASilentOneTimesOut) {
  MockServer& silent = ask("Silent");
  silent.ignores = [](const a2s::Request&) { return true; };
  const MockServer& first = ask("First");
  const MockServer& second = ask("Second");
  ASSERT_TRUE(run_until([&] {
    return result(first).state == State::kAnswered && result(second).state == State::kAnswered;
  }));
  EXPECT_EQ(result(first).status.info, first.status.info);
  EXPECT_EQ(result(second).status.info, second.status.info);
  EXPECT_EQ(result(second).status.players, second.status.players);

  query.poll(kQueryTimeout - 0.01);
  EXPECT_EQ(result(silent).state, State::kAsking);
  query.poll(kQueryTimeout);
  EXPECT_EQ(result(silent).state, State::kTimedOut);
  EXPECT_FALSE(query.busy());
  EXPECT_EQ(query.find({kLoopback, 0}), nullptr);
}

TEST_F(StatusQueries, LostRequestsAreRepeated) {
  MockServer& server = ask("Lossy");
  server.ignores = [&](const a2s::Request&) { return server.heard % 2 == 1; };
  for (const int lost : {1, 3, 5}) {
    ASSERT_TRUE(run_until([&] { return server.heard == lost; }));
    now += 0.6;
  }
  ASSERT_TRUE(run_until_idle());
  EXPECT_EQ(result(server).status.players, server.status.players);
}

TEST_F(StatusQueries, AServerThatKeepsItsPlayersToItselfHasStillAnswered) {
  MockServer& server = ask("Shy");
  server.ignores = [](const a2s::Request& request) {
    return request.kind == a2s::Request::Kind::kPlayers;
  };
  ASSERT_TRUE(run_until([&] { return server.heard == 3; }));
  query.poll(kQueryTimeout);
  EXPECT_EQ(result(server).state, State::kAnswered);
  EXPECT_EQ(result(server).status.info.name, "Shy");
}

TEST_F(StatusQueries, AResultStandsUntilTheNextReplacesIt) {
  MockServer& server = ask("Old");
  ASSERT_TRUE(run_until_idle());
  server.status.info.name = "New";
  query.ask(server.udp.address, now);
  EXPECT_EQ(result(server).status.info.name, "Old");
  ASSERT_TRUE(run_until_idle());
  EXPECT_EQ(result(server).status.info.name, "New");
}

TEST_F(StatusQueries, PingCountsTheServersDelayAndNotTheCallers) {
  constexpr std::chrono::duration<double> kDelay{0.02};
  constexpr std::chrono::duration<double> kFrame{0.05};
  MockServer& server = ask("Slow");
  double began = steady_seconds();
  double shortest = 1e9;  // from before a request left to after its reply did
  for (int exchange = 1; exchange <= 3; ++exchange) {
    std::this_thread::sleep_for(kDelay);
    ASSERT_TRUE(wait_until([&] {
      server.udp.transport->poll(now);
      return server.heard == exchange;
    }));
    if (exchange > 1) shortest = std::min(shortest, steady_seconds() - began);
    std::this_thread::sleep_for(kFrame);
    began = steady_seconds();
    query.poll(now);
  }
  ASSERT_TRUE(run_until_idle());
  EXPECT_GE(result(server).ping, 0.99 * kDelay.count());
  EXPECT_LT(result(server).ping, shortest + kFrame.count() / 2);
}

}  // namespace
}  // namespace switchback
