// Health, metrics, the limits of HTTP, and stopping.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <future>

#include "common/content/load.h"
#include "server/ops/http/http_server.h"
#include "server/ops/tick_monitor.h"
#include "server/ops/tick_queue.h"
#include "tests/e2e/http/fixtures.h"
#include "tests/support/session/session.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;
using Monitoring = HttpServerFixture;

ProcessResult check_health_at(const Address& http) {
  return run_to_end("switchback-server", {"--check-health"},
                    {{"SWITCHBACK_HTTP", to_string(http)}});
}

TEST(Health, IsGoodFromTheFirstTickUntilAStallOrTheStop) {
  TickMonitor monitor;
  EXPECT_EQ(monitor.health_problem(100), "starting");
  monitor.record_tick({}, 100);
  EXPECT_EQ(monitor.health_problem(101), std::nullopt);
  EXPECT_EQ(monitor.health_problem(104), "stalled: no tick for 4.0 s");
  monitor.record_tick({}, 105);
  EXPECT_EQ(monitor.health_problem(105), std::nullopt);
  monitor.record_stop();
  EXPECT_EQ(monitor.health_problem(105), "stopping");
}

TEST(TickQueue, WorkThatTimedOutIsNeverDone) {
  TickQueue queue(std::chrono::milliseconds(1));
  bool done = false;
  EXPECT_THROW(queue.submit([&] { done = true; }), TickUnavailable);
  queue.run_all();
  EXPECT_FALSE(done);
}

TEST(TickQueue, WorkRunsOnTheTickThreadAndItsFailureGoesToTheCaller) {
  TickQueue queue(kTestTimeout);
  std::thread::id worker;
  auto caller = std::async(std::launch::async, [&] {
    queue.submit([&] {
      worker = std::this_thread::get_id();
      throw std::logic_error("no");
    });
  });
  while (caller.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
    queue.run_all();
  EXPECT_THROW(caller.get(), std::logic_error);
  EXPECT_EQ(worker, std::this_thread::get_id());
}

TEST(Metrics, TheRoundTripIsTheLinksAndEachSilentTickIsAMissedInput) {
  Session session({std::make_shared<const Level>(load_level("proving-ground")),
                   {{"sedan", load_vehicle("sedan")}}});
  SessionClient& client = session.join("rtt=200");
  session.run(5);
  // Each side may wait a tick before it acts.
  const double round_trip = session.authority.player_details().at(0).round_trip.value();
  EXPECT_GE(round_trip, 0.2 - 1e-9);
  EXPECT_LE(round_trip, 0.2 + 3.0 / 60);

  const std::uint64_t& missed = session.authority.statistics().missed_inputs;
  const std::uint64_t settled = missed;
  session.run(2);
  EXPECT_EQ(missed, settled);
  client.stalled = true;
  session.run(1);
  const std::uint64_t before = missed;
  session.run(1);
  EXPECT_EQ(missed - before, 60);
}

// The trace goes to a pipe that nobody reads, so the tick really blocks.
TEST_F(Monitoring, AStalledTickFailsTheHealthCheckUntilItRunsAgain) {
  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int pipe = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  start({"--ai", "30", "--trace", path});
  ASSERT_TRUE(wait_until([&] { return get("/healthz").status == 503; }));
  EXPECT_THAT(get("/healthz").body, HasSubstr("stalled"));
  EXPECT_EQ(check_health_at(http).status, 1);
  EXPECT_GT(metric("switchback_ticks_total"), 0);

  std::vector<char> rows(1 << 20);
  EXPECT_TRUE(wait_until(
      [&] { return read(pipe, rows.data(), rows.size()) > 0 && get("/healthz").status == 200; }));
  close(pipe);
}

// The circuit alone is more than the pipe holds.
TEST_F(Monitoring, AStalledRecordingHoldsUpNeitherAChangeOfLevelNorTheStop) {
  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int pipe = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  start({"--level", "circuit", "--record", path});
  ASSERT_EQ(post("level", {{"level", "proving-ground"}}).status, 200);
  EXPECT_TRUE(join().drives());
  EXPECT_EQ(server->stop(), 1);
  EXPECT_THAT(server->errors(), HasSubstr("the recording is cut short"));
  close(pipe);
}

TEST_F(Monitoring, CheckHealthTellsALiveServerFromNone) {
  start();
  const ProcessResult live = check_health_at(http);
  EXPECT_EQ(live.status, 0) << live.errors;
  EXPECT_EQ(live.output, "ok\n");
  server->signal(SIGSTOP);
  const ProcessResult frozen = check_health_at(http);
  EXPECT_EQ(frozen.status, 1);
  EXPECT_THAT(frozen.errors, HasSubstr("no server answers at " + to_string(http)));
  EXPECT_EQ(run_to_end("switchback-server", {"--check-health"}).status, 1);
}

TEST_F(Monitoring, ASecondServerCannotShareThePort) {
  start();
  const ProcessResult second =
      run_to_end("switchback-server", {"--bind", "127.0.0.1", "--port", "0", "--http",
                                       to_string(http), "--state-dir", folder.path("other")});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.errors, HasSubstr("--http: cannot open TCP"));
}

TEST_F(Monitoring, MetricsFollowTheGameAndNameNoPlayer) {
  start({"--level", "proving-ground"});
  ASSERT_TRUE(wait_until([&] { return metric("switchback_ticks_total") > 0; }));
  const double parked = metric("switchback_vehicles");
  TestPlayer& player = join({.name = "Ottoline"});
  ASSERT_TRUE(play_until([&] { return metric("switchback_rtt_seconds_count") > 0; }));
  EXPECT_EQ(metric("switchback_players{state=\"playing\"}"), 1);
  EXPECT_EQ(metric("switchback_vehicles"), parked + 1);
  EXPECT_GT(metric("switchback_sent_bytes_total"), 0);
  EXPECT_GT(metric("process_resident_memory_bytes"), 1e6);

  const std::string page = get("/metrics").body;
  EXPECT_THAT(page, Not(HasSubstr("Ottoline")));
  EXPECT_FALSE(player.ended());
}

TEST_F(Monitoring, JunkDatagramsAreCountedByCause) {
  start();
  const int sender = socket(AF_INET, SOCK_DGRAM, 0);
  sockaddr_in to{.sin_family = AF_INET, .sin_port = htons(game.port)};
  to.sin_addr.s_addr = htonl(game.host);
  for (int i = 0; i < 3; ++i) {
    sendto(sender, "not a packet", 12, 0, reinterpret_cast<sockaddr*>(&to), sizeof to);
  }
  close(sender);
  EXPECT_TRUE(wait_until(
      [&] { return metric("switchback_rejected_packets_total{cause=\"transport\"}") == 3; }));
  EXPECT_EQ(metric("switchback_rejected_packets_total{cause=\"session\"}"), 0);
  EXPECT_EQ(metric("switchback_received_bytes_total"), 3 * (12 + 28));
}

TEST_F(Monitoring, PromtoolAcceptsTheMetrics) {
  const std::string promtool = source_path("build/promtool");
  if (!std::filesystem::exists(promtool)) GTEST_SKIP() << "run scripts/lib/install-promtool";
  start({"--level", folder.write("yard.toml", R"(format = 1
name = 'A "yard" \ 場'
terrain = { size_m = [512, 512] }
)")});
  const std::string page = folder.write("metrics", get("/metrics").body);
  ASSERT_THAT(read_text(page), HasSubstr(R"(level="A \"yard\" \\ 場")"));
  const ProcessResult verdict =
      run_to_end("sh", {"-c", R"("$0" check metrics <"$1")", promtool, page});
  EXPECT_EQ(verdict.status, 0) << verdict.output << verdict.errors;
}

TEST_F(Monitoring, IdleAndSlowClientsGiveWayAndDoNotDelayTheStop) {
  start({"--report", folder.path("report")});
  const TestPlayer& player = join();
  std::list<TcpClient> idle_clients;
  for (int i = 0; i < 300; ++i) {
    idle_clients.emplace_back(http);
    if (i % 2 == 1)
      idle_clients.back().send_text("POST /admin/kick HTTP/1.1\r\nContent-Length: 99\r\n\r\n{");
  }
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_EQ(players().size(), 1U);
  EXPECT_LT(metric("process_open_fds"), 100);

  server->signal(SIGTERM);
  EXPECT_EQ(wait_for_end(player).code, ErrorCode::kShutDown);
  EXPECT_EQ(server->wait(), 0);
  EXPECT_GT(Json::parse(read_text(folder.path("report")))["ticks"], 0);
}

// Each byte comes well within the library's own timeout, which is for one read.
TEST(HttpServer, ClosesASlowRequestAtItsDeadlineButWaitsForASlowHandler) {
  std::promise<void> release;
  const HttpServer server({kLoopback, 0}, [released = release.get_future().share()](const auto&) {
    released.wait();
    return HttpResponse{.body = "late"};
  });
  const auto ask = [](const TcpClient& client, const char* text) {
    return std::async(std::launch::async, [&client, text] { return client.ask(text); });
  };
  const double start = steady_seconds();
  const TcpClient prompt(server.address());
  const TcpClient slow(server.address());
  std::future<Reply> answered = ask(prompt, "GET / HTTP/1.1\r\n\r\n");
  std::future<Reply> closed = ask(slow, "GET /");
  EXPECT_TRUE(wait_until([&] {
    slow.send_text("x");
    return closed.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
  }));
  EXPECT_GE(steady_seconds() - start, kHttpTimeout);
  release.set_value();
  EXPECT_EQ(answered.get().body, "late");
}

TEST(HttpServer, AnswersAClientThatHasClosedItsOwnHalf) {
  const HttpServer server({kLoopback, 0}, [](const HttpRequest& request) {
    return HttpResponse{.body = request.body};
  });
  const TcpClient client(server.address());
  client.send_text("POST / HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi");
  client.close_own_half();
  EXPECT_EQ(client.ask("").body, "hi");
}

TEST(HttpServer, AnswersAgainAfterItHasRunOutOfDescriptors) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP()
      << "UBSan opens a pipe to check an object's type, and blames the object if it cannot";
#endif
  const HttpServer server({kLoopback, 0}, [](const HttpRequest&) { return HttpResponse{}; });
  const char* const request = "GET / HTTP/1.1\r\n\r\n";
  const TcpClient idle(server.address());
  const TcpClient first(server.address());
  ASSERT_EQ(first.ask(request).status, 200);  // so both have been accepted

  // The next client takes the last descriptor, and leaves none for the server's end.
  const int lowest_free = dup(STDERR_FILENO);
  close(lowest_free);
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit tight{static_cast<rlim_t>(lowest_free) + 1, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &tight);
  const TcpClient late(server.address());
  idle.close_own_half();
  const int status = late.ask(request).status;
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(status, 200);
}

TEST(HttpServer, StopsAtOnceAfterItStarts) {
  for (int i = 0; i < 10; ++i) {
    EXPECT_NE(HttpServer({kLoopback, 0}, {}).address().port, 0);
  }
}

TEST_F(Monitoring, RequestsPastALimitAreRefused) {
  start();
  EXPECT_EQ(ask("POST /admin/message", bearer_header(token), std::string(8193, ' ')).status, 413);
  EXPECT_EQ(ask("POST /admin/message", bearer_header(token), std::string(200'000, ' ')).status,
            413);
  std::string headers;
  for (int i = 0; i < 2000; ++i) headers += "X-Filler: 123456789\r\n";
  EXPECT_EQ(ask("GET /healthz", headers).status, 400);
  EXPECT_EQ(TcpClient(http).ask("no protocol\r\n\r\n").status, 400);
  EXPECT_EQ(get("/elsewhere").status, 404);
  EXPECT_EQ(ask("POST /healthz", "").status, 405);
  EXPECT_EQ(ask("HEAD /healthz", "").status, 200);
  EXPECT_EQ(ask("GET /healthz", "Range: bytes=90-99,0-\r\nAccept-Encoding: br\r\n").body, "ok\n");
}

}  // namespace
}  // namespace switchback
