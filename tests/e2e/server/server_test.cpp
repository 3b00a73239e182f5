// switchback-server as a program, with real clients on loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/replica/replica.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "common/vehicle/vehicle_params.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Arguments = std::vector<std::string>;

struct UdpClient {
  UdpClient(const Address& server, const ReplicaSettings& settings)
      : transport(secure_client(connect_udp({server}))), replica(*transport, settings) {}

  const ShownVehicle* own() const { return replica.find(replica.own_vehicle()); }
  // Of the front springs of the model that it drives; 0 before it has one.
  double spring_rate() const {
    if (own() == nullptr) return 0;
    const VehicleParams& params = replica.world()->params(own()->state.model);
    return std::get<WheeledParams>(params.kind).axles[0].spring_n_per_m;
  }

  std::unique_ptr<Transport> transport;
  Replica replica;
  Input input;
};

class Server : public testing::Test {
 protected:
  Arguments on_loopback(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--bind", "127.0.0.1", "--port", "0"});
    return arguments;
  }
  Process::Environment environment() const { return {{"XDG_STATE_HOME", folder.path()}}; }

  void start(const Arguments& arguments) {
    process.emplace(arguments);
    address = resolve_address(process->address());
  }
  ProcessResult run(const Arguments& arguments) const {
    return run_to_end("switchback-server", on_loopback(arguments), environment());
  }
  UdpClient& connect(const ReplicaSettings& settings = {}) {
    return clients.emplace_back(address, settings);
  }

  bool play_until(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + kTestTimeout;
    while (!done() && std::chrono::steady_clock::now() < deadline) {
      for (UdpClient& client : clients) {
        const double now = steady_seconds();
        while (client.replica.advance(now, client.input)) continue;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return done();
  }
  bool logged(const std::string& text) const {
    return process->errors().find(text) != std::string::npos;
  }
  nlohmann::json report() const { return nlohmann::json::parse(read_text(report_path)); }

  TemporaryDirectory folder;
  std::string report_path = folder.path("report.json");
  std::optional<ServerProcess> process;
  Address address;
  std::list<UdpClient> clients;
};

TEST_F(Server, FastRunsCountSimulatedTime) {
  const ProcessResult finished =
      run({"--fast", "--seconds", "600", "--tick-rate", "50", "--report", report_path});
  ASSERT_EQ(finished.status, 0) << finished.errors;
  EXPECT_EQ(report()["ticks"], 30000);
  EXPECT_EQ(report()["late_ticks"], 0);
  EXPECT_LE(report()["tick_ms"]["p50"], report()["tick_ms"]["max"]);
}

TEST_F(Server, ARaceOnTheDefaultLevelGoesToTheLogAndTheReport) {
  const ProcessResult finished = run({"--mode", "race", "--ai", "2", "--laps", "1", "--fast",
                                      "--seconds", "170", "--report", report_path});
  ASSERT_EQ(finished.status, 0) << finished.errors;
  EXPECT_THAT(finished.errors, HasSubstr("race 1: AI Birch ends lap 1 of 1"));
  EXPECT_THAT(finished.errors, HasSubstr("race 2: 2 on the grid"));
  EXPECT_GE(report()["events"]["lap"], 2);
  const nlohmann::json results = report()["races"][0]["results"];
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0]["time_s"], results[0]["best_lap_s"]);
  EXPECT_LT(results[0]["time_s"], results[1]["time_s"]);
}

TEST_F(Server, TheReportHasTheReleasesFieldsInAnyModeAndTheGameValues) {
  ASSERT_EQ(run({"--level", "proving-ground", "--fast", "--seconds", "1", "--report", report_path})
                .status,
            0);
  const auto released =
      nlohmann::json::parse(read_text(source_path("tests/release/0.1.0/server-report.json")));
  for (const auto& field : released.items()) {
    EXPECT_TRUE(report().contains(field.key())) << field.key();
  }
  for (const auto& event : released["events"].items()) {
    EXPECT_TRUE(report()["events"][event.key()].is_number_integer()) << event.key();
  }
  EXPECT_EQ(report()["races"], nlohmann::json::array());
  EXPECT_TRUE(report()["values"].contains("mode"));
}

TEST_F(Server, ABadArgumentOrFileIsNamedAndExitsWithTwo) {
  const std::string broken = folder.write("broken.toml", "format = 1\nname = 5\n");
  const std::string bare =
      folder.write("bare.toml", "format = 1\nname = \"Bare\"\nterrain = { size_m = [512, 512] }\n");
  for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"--tick-rate", "0"}, "--tick-rate"},
           {{"--snapshot-rate", "61"}, "more than the tick rate"},
           {{"--laps", "2"}, "needs --mode race"},
           {{"--mode", "race", "--level", bare}, "has no [race]"},
           {{"--mode", "race", "--vehicle", "turret"}, "can race"},
           {{"--level", "nowhere"}, "nowhere"},
           {{"--vehicle", broken}, "broken.toml"},
           {{"--vehicle", "sedan", "--vehicle", "sedan"}, "two vehicles are named"},
           {{"--trace", folder.path("no/such/folder.csv")}, "folder.csv"}}) {
    const ProcessResult finished = run(arguments);
    EXPECT_EQ(finished.status, 2) << message;
    EXPECT_THAT(finished.errors, HasSubstr(message));
  }
}

TEST_F(Server, AClientDrivesAnotherIsRefusedAndSigtermLeavesWholeFiles) {
  const std::string trace_path = folder.path("trace.csv");
  start({"--level", "proving-ground", "--max-players", "1", "--report", report_path, "--trace",
         trace_path});
  UdpClient& driver = connect();
  ASSERT_TRUE(play_until([&] { return driver.own() != nullptr; }));
  driver.input.throttle = 0.5;
  const Vec3 start = driver.own()->state.body.position;
  ASSERT_TRUE(play_until([&] { return distance(driver.own()->state.body.position, start) > 3; }));

  UdpClient& extra = connect();
  ASSERT_TRUE(play_until([&] { return extra.replica.phase() == Phase::kEnded; }));
  EXPECT_EQ(extra.replica.end_reason(), "the server is full (1 player)");

  process->signal(SIGTERM);
  ASSERT_TRUE(play_until([&] { return driver.replica.phase() == Phase::kEnded; }));
  EXPECT_EQ(driver.replica.end_reason(), "the server has shut down");
  ASSERT_EQ(process->wait(), 0);

  EXPECT_EQ(report()["peak_players"], 1);
  EXPECT_EQ(report()["refused"], 1);
  EXPECT_EQ(report()["invariants"], (nlohmann::json{{"non_finite", 0}, {"under_ground", 0}}));
  const std::string trace = read_text(trace_path);
  EXPECT_THAT(trace, testing::StartsWith("tick,vehicle,x,y,z\n"));
  const std::string last_row = trace.substr(trace.rfind('\n', trace.size() - 2) + 1);
  EXPECT_THAT(last_row, testing::MatchesRegex(report()["ticks"].dump() +
                                              ",[0-9]+(,-?[0-9]+\\.[0-9]{6}){3}\n"));
}

TEST_F(Server, ParksTheLevelsVehiclesAndListsOnlyThoseWithASeat) {
  folder.write("car.toml", read_text(source_path("docs/examples/bmw-320i.toml")));
  start({"--level", folder.write("yard.toml", R"(format = 1
name = "Yard"
terrain = { size_m = [512, 512], surface = "asphalt" }
surface.asphalt.friction = 1.0
parked = [{ vehicle = "car.toml", at_m = [0, 30] }, { vehicle = "crate", at_m = [0, -30] }]
)")});
  const UdpClient& client = connect({.vehicle = "trailer"});
  ASSERT_TRUE(play_until([&] { return client.replica.vehicles().size() == 4; }));
  const auto shown = client.replica.vehicles();
  EXPECT_EQ(client.replica.world()->params(shown[1].state.model).name, "Crate");
  EXPECT_EQ(shown[3].state.tow.tug, client.replica.own_vehicle());
  EXPECT_THAT(client.replica.offered_vehicles(), testing::Contains("tank"));
  EXPECT_THAT(client.replica.offered_vehicles(),
              testing::Each(testing::Not(testing::AnyOf("trailer", "crate", HasSubstr("car")))));
}

TEST_F(Server, ReloadsAChangedVehicleAndOutlivesABrokenOne) {
  std::string text = read_text(source_path("docs/examples/bmw-320i.toml"));
  const std::string path = folder.write("car.toml", text);
  start({"--vehicle", path});
  UdpClient& a = connect();
  UdpClient& b = connect();
  ASSERT_TRUE(play_until([&] { return a.spring_rate() == 24453 && b.spring_rate() == 24453; }));

  folder.write("car.toml", text.replace(text.find("24453"), 5, "48906"));
  ASSERT_TRUE(play_until([&] { return a.spring_rate() == 48906 && b.spring_rate() == 48906; }));

  folder.write("car.toml", text.substr(0, text.size() / 2));
  ASSERT_TRUE(play_until([&] { return logged("keeping the old car: " + path); }));
  UdpClient& joiner = connect();
  ASSERT_TRUE(play_until([&] { return joiner.own() != nullptr; }));
  EXPECT_EQ(joiner.spring_rate(), 48906);
  EXPECT_EQ(a.spring_rate(), 48906);

  folder.write("car.toml", text.replace(text.find("48906"), 5, "30000"));
  EXPECT_TRUE(play_until([&] { return joiner.spring_rate() == 30000; }));
}

}  // namespace
}  // namespace switchback
