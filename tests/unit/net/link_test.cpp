// The link emulator against the statistics that its settings promise.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "common/core/error.h"
#include "common/net/link_emulator.h"
#include "common/net/link_spec.h"
#include "common/net/memory_network.h"
#include "common/net/secure_transport.h"
#include "tests/support/process/files.h"
#include "tests/unit/formats/damage.h"
#include "tests/unit/net/observed_transport.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr int kCount = 100'000;

struct Deliveries {
  std::vector<double> delays;
  int lost = 0;
  int runs_of_loss = 0;
  int overtaken = 0;
};

// Of kCount datagrams of 125 bytes, sent 10 ms apart: 100 kbit/s.
Deliveries deliveries(const std::string& text) {
  const LinkSpec spec = parse_link_spec(text);
  LinkEmulator link(1);
  Deliveries result;
  bool lost_last = false;
  double last_arrival = 0;
  for (int i = 0; i < kCount; ++i) {
    const double now = 5000 + i * 0.01;
    const auto arrivals = link.arrivals(spec, now, 125);
    result.lost += arrivals.empty() ? 1 : 0;
    result.runs_of_loss += arrivals.empty() && !lost_last ? 1 : 0;
    lost_last = arrivals.empty();
    for (const double arrival : arrivals) {
      result.delays.push_back(arrival - now);
      result.overtaken += arrival < last_arrival ? 1 : 0;
      last_arrival = arrival;
    }
  }
  std::ranges::sort(result.delays);
  return result;
}

TEST(Link, EachWayTakesHalfTheRoundTripWithUniformJitter) {
  const Deliveries link = deliveries("rtt=150,jitter=20,loss=5");
  EXPECT_NEAR(link.delays.front(), 0.055, 1e-4);
  EXPECT_NEAR(link.delays[link.delays.size() / 4], 0.065, 1e-3);
  EXPECT_NEAR(link.delays.back(), 0.095, 1e-4);
  EXPECT_NEAR(link.lost, 5000, 300);
  EXPECT_GT(link.overtaken, 0);
}

TEST(Link, BurstsKeepTheShareLostAndHaveTheirMeanLength) {
  const Deliveries link = deliveries("loss=10,burst=5");
  EXPECT_NEAR(link.lost, 10'000, 1000);
  EXPECT_NEAR(static_cast<double>(link.lost) / link.runs_of_loss, 5, 0.4);
}

TEST(Link, ReordersAndDuplicatesTheGivenShare) {
  EXPECT_NEAR(deliveries("reorder=2").overtaken, 2000, 200);
  EXPECT_NEAR(static_cast<double>(deliveries("duplicate=3").delays.size()), 103'000, 300);
}

TEST(Link, ACapQueuesForAQuarterSecondAndDropsTheRest) {
  const Deliveries link = deliveries("rate=40");
  EXPECT_NEAR(link.lost, 60'000, 50);
  EXPECT_NEAR(link.delays.back(), 0.25 + 0.025, 0.01);
  EXPECT_EQ(deliveries("rate=101").lost, 0);
}

TEST(Link, OutagesComeOnceOrInTurn) {
  EXPECT_NEAR(deliveries("outage=4").lost, 400, 1);
  const Deliveries repeated = deliveries("outage=4,outage-at=10,outage-every=100");
  EXPECT_EQ(repeated.runs_of_loss, 10);
  EXPECT_NEAR(repeated.lost, 4000, 10);
}

TEST(Link, ATraceIsReplayedAndRepeats) {
  const TemporaryDirectory folder;
  const Deliveries link =
      deliveries("trace=" + folder.write("trace", "sent,rtt\n7000,20\n8000,400\n"));
  EXPECT_NEAR(link.delays[kCount * 49 / 100], 0.01, 1e-9);
  EXPECT_NEAR(link.delays[kCount * 51 / 100], 0.2, 1e-9);
}

TEST(Link, TheMeasured5GTraceReads) {
  const auto path = shared_path("data/network/cicv5g_s2w_n8_v50_run01.txt");
  if (!path) GTEST_SKIP() << "../shared is absent";
  const LinkTrace trace = load_link_trace(*path);
  EXPECT_EQ(trace.samples.size(), 1001);
  EXPECT_NEAR(trace.samples.back().time, 55, 1);
  EXPECT_DOUBLE_EQ(trace.rtt_at(0.05), 0.061);
  EXPECT_DOUBLE_EQ(trace.rtt_at(0.06), 0.027);
}

TEST(Link, ATraceReadsHoweverItWasSaved) {
  using namespace std::string_literals;
  for (const std::string& text :
       {"0 10.5\n50 30"s, "Title\nRTT (ms),Sent,note\n10.5,0,a b\n30,50,\n"s,
        "\xef\xbb\xbf# note\r\n\"0\",\"10.5\"\r\n\r\n50,30\r\n"s, "sent;rtt\r50;30\r0;10,5\r"s,
        "0\t11\t10.5\tx\n50\t80\t30\ty\n"s,
        "\xff\xfe"
        "0\0 \0"
        "1\0"
        "0\0.\0"
        "5\0\n\0"
        "5\0"
        "0\0 \0"
        "3\0"
        "0\0"s}) {
    const LinkTrace trace = parse_link_trace(text, "t");
    EXPECT_DOUBLE_EQ(trace.rtt_at(0), 0.0105) << text;
    EXPECT_DOUBLE_EQ(trace.rtt_at(0.06), 0.03) << text;
  }
}

TEST(Link, AMutatedTraceIsRefusedOrGivesSaneDelays) {
  Random random(1);
  const ByteView good = bytes_of("sent received rtt\n1e3 1020 20\n1050 1080 30\n1100 1111 11\n");
  for (int trial = 0; trial < 3000; ++trial) {
    const Bytes bytes = mutated({good.begin(), good.end()}, random);
    try {
      const double rtt = parse_link_trace(std::string(bytes.begin(), bytes.end()), "t").rtt_at(9);
      ASSERT_TRUE(rtt >= 0 && rtt <= 60);
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("t:"));
    }
  }
}

TEST(Link, BadSpecsAndAddressesNameTheCause) {
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{"lag=5", "unknown key \"lag\""},
                                                        {"loss=101", "from 0 to 100"},
                                                        {"rtt=nan", "\"nan\""},
                                                        {"rtt=5ms", "\"5ms\""},
                                                        {"150", "KEY=VALUE"},
                                                        {"rtt=1,rtt=2", "twice"},
                                                        {"trace=/no/such", "no such file"},
                                                        {"outage=5,outage-every=5", "longer"}}) {
    const std::string spec = text;
    EXPECT_THAT([&] { parse_link_spec(spec); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
  EXPECT_THAT([] { parse_link_trace("0 1\n\n5 -1\n", "t"); },
              ThrowsMessage<InputError>(HasSubstr("t:3:")));
  EXPECT_THROW(parse_link_trace("0,5\n\"1,100\",7\n", "t"), InputError);
  for (const char* text : {"", ":1", "127.0.0.1:", "127.0.0.1:65536", "[::1]:7"}) {
    EXPECT_THROW(resolve_address(text), InputError) << text;
  }
  EXPECT_EQ(to_string(resolve_address("127.0.0.2")), "127.0.0.2:7777");
}

TEST(Link, AConnectionOutlivesTheWorstLinkAndOutagesWhateverTheClockReads) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    MemoryNetwork network(seed);
    ObservedTransport server{secure_server(network.listen())};
    ObservedTransport client{secure_client(
        network.connect(parse_link_spec("rtt=500,jitter=50,loss=25,outage=4,outage-every=20")))};
    TransportRunner runner{.all = {&server, &client}, .now = 0x1p32 / 1000 - 30};
    ASSERT_TRUE(runner.run_until([&] { return !client.peers.empty(); })) << seed;
    for (std::size_t i = 0; i < 600; ++i) {
      server->send(server.peers[0], Channel::kState, numbered(i));
      client->send(client.peers[0], Channel::kState, numbered(i));
      client->send(client.peers[0], Channel::kMessages, numbered(i));
      runner.run(0.1);
    }
    EXPECT_THAT(server.ends, IsEmpty()) << seed;
    EXPECT_THAT(client.ends, IsEmpty()) << seed;
    EXPECT_GT(server.on(Channel::kMessages).size(), 400) << seed;
  }
}

}  // namespace
}  // namespace switchback
