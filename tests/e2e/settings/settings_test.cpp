// switchback-server's settings, its log, and its files on a full disk.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <tuple>

#include "proto/recording/reader.h"
#include "server/ops/options/cpu_allowance.h"
#include "server/ops/options/server_settings.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;
using Arguments = std::vector<std::string>;
using Variables = Process::Environment;

constexpr const char* kSecret = "hunter2-hunter2-hunter2";

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string without_comments(const std::string& text) {
  std::string rest;
  for (const std::string& line : lines_of(text)) rest += line.substr(0, line.find("  # ")) + "\n";
  return rest;
}

class Settings : public testing::Test {
 protected:
  // These run on loopback, by variables alone.
  Variables on_loopback(Variables more = {}) const {
    more.insert(more.begin(), {{"SWITCHBACK_BIND", "127.0.0.1"},
                               {"SWITCHBACK_PORT", "0"},
                               {"SWITCHBACK_LEVEL", "proving-ground"},
                               {"SWITCHBACK_VEHICLE", "sedan"},
                               {"SWITCHBACK_STATE_DIR", folder.path("state")}});
    return more;
  }
  ProcessResult run_briefly(const Variables& more = {}) const {
    return run_to_end("switchback-server", {"--seconds", "0.1", "--fast"}, on_loopback(more));
  }

  ProcessResult print(const std::string& file, const Variables& variables = {},
                      Arguments flags = {}) const {
    flags.insert(flags.end(), {"--print-config", "--config", folder.write("etc/s.toml", file)});
    return run_to_end("switchback-server", flags, variables);
  }

  TemporaryDirectory folder;
};

TEST_F(Settings, AFlagOverridesAVariableAndThatTheFile) {
  const ProcessResult run = print(
      "ai = 1\nseed = 1\ngrace = 1.5\nfast = true\nai_debug = true\nvehicle = [\"tank\"]\n"
      "http = 9000\nmode = \"race\"\nlaps = 2",
      {{"SWITCHBACK_AI", "2"},
       {"SWITCHBACK_SEED", "2"},
       {"SWITCHBACK_FAST", "false"},
       {"SWITCHBACK_HTTP", "off"},
       {"SWITCHBACK_VEHICLE", "boat, sedan"}},
      {"--ai", "3", "--no-ai-debug", "--mode", "free"});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(lines_of(run.output),
              testing::IsSupersetOf(Arguments{
                  "ai = 3  # from --ai", "seed = 2  # from SWITCHBACK_SEED",
                  "grace = 1.5  # from " + folder.path("etc/s.toml:3"),
                  "fast = false  # from SWITCHBACK_FAST", "ai_debug = false  # from --ai-debug",
                  "http = \"off\"  # from SWITCHBACK_HTTP", "# laps is not set", "port = 7777",
                  "vehicle = [\"boat\", \"sedan\"]  # from SWITCHBACK_VEHICLE"}));
}

TEST_F(Settings, PrintedSettingsReadBackTheSameFromAnotherFolder) {
  folder.write("etc/my car.toml", "");
  for (const std::string seed : {"9007199254740993", "\"18446744073709551615\""}) {
    const ProcessResult first = print(
        "\xef\xbb\xbf"
        "format = 1\r\nname = 'a \"b\" \\ 山'\r\nvehicle = [\"my car.toml\", \"tank\"]\r\n"
        "state_dir = \"state\"\r\nhttp = \":0\"\r\nmode = \"race\"\r\nseconds = 1e-7\r\nseed = " +
        seed);
    ASSERT_EQ(first.status, 0) << first.errors;
    EXPECT_THAT(lines_of(without_comments(first.output)),
                testing::IsSupersetOf(Arguments{
                    "seed = " + seed, "level = \"circuit\"", "http = \"127.0.0.1:0\"",
                    "# max_per_address = 8", "state_dir = \"" + folder.path("etc/state\""),
                    "vehicle = [\"" + folder.path("etc/my car.toml\", \"tank\"]")}));
    const ProcessResult second =
        run_to_end("switchback-server", {"--print-config"},
                   {{"SWITCHBACK_CONFIG", folder.write("other/s.toml", first.output)}});
    EXPECT_EQ(without_comments(second.output), without_comments(first.output)) << second.errors;
  }
}

TEST(CpuAllowance, GivesAThreadForEachWholeCoreAndAtLeastOne) {
  EXPECT_EQ((CpuAllowance{16, std::nullopt}.threads()), 16);
  EXPECT_EQ((CpuAllowance{16, 0.25}.threads()), 1);
  EXPECT_EQ((CpuAllowance{2, 1e12}.threads()), 2);
  EXPECT_EQ((CpuAllowance{16, 2.5}.describe()),
            "threads: as the vehicles need, up to 2 (cores: 16, CPU quota: 2.5)");
}

TEST_F(Settings, ThreadsFollowTheCoresUnlessTheyAreGiven) {
  EXPECT_THAT(run_briefly().errors, HasSubstr("threads: as the vehicles need"));
  EXPECT_THAT(run_briefly({{"SWITCHBACK_THREADS", "1"}}).errors, Not(HasSubstr("threads: as")));
  EXPECT_THAT(lines_of(print("").output), testing::Contains("threads = 0"))
      << "the file suits another machine";
}

TEST_F(Settings, AnErrorNamesItsSourceAndNoSecret) {
  const std::string secret = kSecret;
  using Case = std::tuple<std::string, Variables, Arguments, std::string>;
  for (const auto& [file, variables, flags, message] : std::vector<Case>{
           {"", {}, {"--port", "x"}, "--port: expected a whole number from 0 to 65535"},
           {"", {{"SWITCHBACK_PORT", "70000"}}, {}, "SWITCHBACK_PORT: expected a whole number"},
           {"\nport = 1.5", {}, {}, "s.toml:2: port: expected a whole number"},
           {"name = 5", {}, {}, "s.toml:1: name: must be text in quotes"},
           {"max-players = 5", {}, {}, "unknown key; did you mean \"max_players\"?"},
           {"[server]\nport = 5", {}, {}, "s.toml:1: server: unknown key; the file has no tables"},
           {"format = 2\nnovelty = 1", {}, {}, "needs a newer Switchback"},
           {"port = 1,5", {}, {}, "s.toml:1: \"port = 1,5\" is not valid TOML"},
           {"level = \"vally\"", {}, {}, "s.toml:1: level: \"vally\" is neither"},
           {"trace = \"no/t.csv\"", {}, {}, "s.toml:1: trace: " + folder.path("etc/no/t.csv")},
           {"snapshot_rate = 50", {}, {"--tick-rate=30"}, "s.toml:1: snapshot_rate: 50 is more"},
           {"", {{"SWITCHBACK_FAST", "maybe"}}, {}, "SWITCHBACK_FAST: expected true or false"},
           {"", {}, {"--password-file", ""}, "--password-file: is empty"},
           {"", {{"SWITCHBACK_ADMIN_TOKEN", "hunter2"}}, {}, "SWITCHBACK_ADMIN_TOKEN: an admin"},
           {"",
            {{"SWITCHBACK_PASSWORD", secret}, {"SWITCHBACK_PASSWORD_FILE", "f"}},
            {},
            "are both set"},
           {"", {}, {"--admin-token=" + secret}, "give --admin-token-file or set"},
           {"password = '" + secret + "'", {}, {}, "a secret does not go in this file"},
           {"password = " + secret, {}, {}, "s.toml:1: is not valid TOML"},
           {secret + "\n", {}, {}, "s.toml:1: is not valid TOML"}}) {
    const ProcessResult run = print(file, variables, flags);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.errors, HasSubstr(message));
    EXPECT_THAT(run.errors, Not(HasSubstr("hunter2")));
  }
}

TEST_F(Settings, OnlyAMisspelledVariableGetsAWarning) {
  const ProcessResult run = print("", {{"SWITCHBACK_PASWORD", kSecret},
                                       {"SWITCHBACK_PRESET", "release"},
                                       {"SWITCHBACK_PORT", "udp://10.0.0.1:7777"},
                                       {"SWITCHBACK_PORT_7777_UDP_PORT", "7777"},
                                       {"SWITCHBACK_HTTP_PORT", "tcp://10.0.0.2:80"},
                                       {"SWITCHBACK_SERVICE_PORT_GAME", "7777"},
                                       {"SWITCHBACK_SERVICE_HOST", "10.0.0.1"}});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(lines_of(run.errors),
              testing::ElementsAre(testing::EndsWith(
                  "SWITCHBACK_PASWORD is not a setting; did you mean SWITCHBACK_PASSWORD?")));
}

TEST_F(Settings, SecretsComeFromVariablesOrTheHigherSourceAndAreNeverShown) {
  const Variables secrets{{"SWITCHBACK_PASSWORD", kSecret}, {"SWITCHBACK_ADMIN_TOKEN", kSecret}};
  const ProcessResult run = run_briefly(secrets);
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(run.errors, HasSubstr("setting password = (hidden), from SWITCHBACK_PASSWORD\n"));
  EXPECT_THAT(run.errors, HasSubstr("setting seconds = 0.1, from --seconds\n"));
  EXPECT_THAT(run.errors, HasSubstr("tick_rate = 60"));
  EXPECT_THAT(run.errors + print("", secrets).output, Not(HasSubstr("hunter2")));

  const std::string flag = "--password-file=" + folder.write("password", "from the file\n");
  const std::array arguments{"switchback-server", flag.c_str()};
  setenv("SWITCHBACK_PASSWORD", " from the variable\n", 1);
  EXPECT_EQ(parse_server_options(1, arguments.data()).value().password, " from the variable");
  EXPECT_EQ(parse_server_options(2, arguments.data()).value().password, "from the file");
  unsetenv("SWITCHBACK_PASSWORD");
}

TEST_F(Settings, AValueIsCheckedEvenIfAFlagOverridesIt) {
  EXPECT_THAT(print("port = 70000", {}, {"--port", "1"}).errors,
              HasSubstr("s.toml:1: port: expected"));
  EXPECT_THAT(print("", {{"SWITCHBACK_PORT", "x"}}, {"--port", "1"}).errors,
              HasSubstr("SWITCHBACK_PORT: expected"));
}

TEST_F(Settings, HelpListsEachFlagButNoSecret) {
  const std::string help = run_to_end("switchback-server", {"--help"}).output;
  const UnresolvedOptions draft;
  for (const Setting& setting : draft.table.settings) {
    const auto lists = [&](const char* after) {
      return help.find("  " + setting.name + after) != std::string::npos;
    };
    EXPECT_EQ(lists(" ") || lists(","), !setting.is_secret) << setting.name;
  }
}

TEST_F(Settings, TheListOfModesHasEachOnesDefaultsAndOptions) {
  const ProcessResult run = run_to_end("switchback-server", {"--list-modes"});
  ASSERT_EQ(run.status, 0) << run.errors;
  const nlohmann::json list = nlohmann::json::parse(run.output).at("modes");
  ASSERT_EQ(list.size(), modes().size());
  EXPECT_EQ(list[0]["name"], "free");
  for (const nlohmann::json& mode : list) {
    EXPECT_TRUE(mode.at("titles").contains("en")) << mode;
  }
  EXPECT_EQ(list[1]["level"], "circuit");
  EXPECT_EQ(list[1]["options"][0]["name"], "laps");
  EXPECT_EQ(list[4]["vehicle"], "crane");
  EXPECT_EQ(list[4]["options"][0]["default"], "normal");
  EXPECT_EQ(list[4]["options"][0]["choices"], nlohmann::json({"easy", "normal", "hard", "brutal"}));
}

TEST_F(Settings, AModeGetsOnlyTheOptionsThatWereGiven) {
  const std::array words{"switchback-server", "--mode=race", "--laps=7", "--difficulty=hard"};
  const auto options = [&](int count) {
    return parse_server_options(count, words.data()).value().match.options;
  };
  EXPECT_TRUE(options(2).empty());
  EXPECT_TRUE(options(4) == (Value::Table{{"laps", 7}, {"difficulty", "hard"}}));
}

TEST_F(Settings, TheReadyFileReplacesOnlyAnEarlierOne) {
  const Variables ready{{"SWITCHBACK_READY_FILE", folder.path("ready")}};
  for (int run = 0; run < 2; ++run) ASSERT_EQ(run_briefly(ready).status, 0);
  EXPECT_THAT(
      lines_of(read_text(folder.path("ready"))),
      testing::ElementsAre(testing::StartsWith("#"),
                           testing::MatchesRegex(R"(address = "127.0.0.1:[1-9][0-9]*")"),
                           R"(http = "off")", testing::MatchesRegex(R"(key = "[0-9a-f]{64}")")));
  folder.write("ready", "notes");
  EXPECT_EQ(run_briefly(ready).status, 2);
  EXPECT_EQ(read_text(folder.path("ready")), "notes");
}

TEST_F(Settings, TheKeyIsTheStateFoldersUnlessAFileGivesIt) {
  const auto key = [&](Variables variables) {
    variables.emplace_back("SWITCHBACK_READY_FILE", folder.path("ready"));
    EXPECT_EQ(run_briefly(variables).status, 0);
    return lines_of(read_text(folder.path("ready"))).back();
  };
  const std::string stored = key({});
  EXPECT_EQ(key({}), stored);
  const std::string file = folder.path("shared.key");
  const std::string shared = key({{"SWITCHBACK_KEY_FILE", file}});
  EXPECT_NE(shared, stored);
  EXPECT_EQ(key({{"SWITCHBACK_KEY_FILE", file}, {"SWITCHBACK_STATE_DIR", folder.path()}}), shared);

  const ProcessResult run = run_briefly({{"SWITCHBACK_STATE_DIR", file + "/state"}});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("switchback-server: SWITCHBACK_STATE_DIR: cannot make"));
}

using Log = Settings;

TEST_F(Log, AFailureComesLastAsJsonAtAnyLevel) {
  const ProcessResult run =
      run_briefly({{"SWITCHBACK_LOG_FORMAT", "json"},
                   {"SWITCHBACK_LOG_LEVEL", "error"},
                   {"SWITCHBACK_LEVEL", folder.write("l.toml", "format = 1")}});
  EXPECT_EQ(run.status, 2);
  for (const std::string& line : lines_of(run.errors)) {
    EXPECT_EQ(nlohmann::json::parse(line)["level"], "error");
  }
  EXPECT_THAT(run.errors, HasSubstr("l.toml:1: "));
}

TEST_F(Log, AnyBytesStayInOneJsonLineAndNoneIsLostAtExit) {
  const std::string path = folder.write("log", "");
  const auto chatter = [&] {
    dup2(open(path.c_str(), O_WRONLY), STDERR_FILENO);
    log::write_in_background(log::Format::kJson);
    for (int byte = 0; byte < 256; ++byte) log::info("{0}{0}", static_cast<char>(byte));
    log::info("x{}", std::string(4094, '"') + "山");
    log::warning("{}", "\"}\n{\"level\":\"error\" %v {} \\ 山");
    log::drain();
    _exit(0);
  };
  ASSERT_EXIT(chatter(), testing::ExitedWithCode(0), "");
  nlohmann::json last;
  for (const std::string& line : lines_of(read_text(path))) last = nlohmann::json::parse(line);
  EXPECT_EQ(lines_of(read_text(path)).size(), 258U);
  EXPECT_EQ(last["message"], "\"}\\x0a{\"level\":\"error\" %v {} \\ 山");
  EXPECT_EQ(last["level"], "warning");
  EXPECT_THAT(last["time"].get<std::string>(),
              testing::MatchesRegex("[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z"));
}

// Returns the descriptor that keeps it open, and that nobody reads.
int make_full_pipe(const std::string& path) {
  mkfifo(path.c_str(), 0600);
  const int pipe = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  while (write(pipe, "\n", 1) == 1) continue;
  return pipe;
}

TEST_F(Log, LinesThatAFullPipeKeepsWaitingAreDroppedAndCounted) {
  const int pipe = make_full_pipe(folder.path("pipe"));
  const auto chatter = [&] {
    dup2(open(folder.path("pipe").c_str(), O_WRONLY), STDERR_FILENO);
    log::write_in_background(log::Format::kText);
    for (int line = 0; line < 16'384 + 100; ++line) log::info("line {}", line);
    // One may have left the queue, for the write that is stuck.
    _exit(log::dropped_lines() == 99 || log::dropped_lines() == 100 ? 0 : 1);
  };
  EXPECT_EXIT(chatter(), testing::ExitedWithCode(0), "");
  close(pipe);
}

TEST_F(Log, ATraceThatIsNotBeingTakenHoldsUpNoTick) {
  mkfifo(folder.path("pipe").c_str(), 0600);  // which 250 ticks fill
  const int pipe = open(folder.path("pipe").c_str(), O_RDWR | O_CLOEXEC);
  const std::string script = folder.write(
      "game.lua",
      "local n = 0 function on_tick() n = n + 1 if n == 550 then print('ran on') end end");
  Process server("switchback-server", {"--fast", "--seconds", "10", "--ai", "8", "--mode", script},
                 on_loopback({{"SWITCHBACK_TRACE", folder.path("pipe")}}));
  EXPECT_TRUE(wait_until([&] { return server.errors().find("ran on") != std::string::npos; }));
  close(pipe);
}

TEST_F(Log, AFullPipeStopsNeitherTheTicksNorTheExit) {
  const int pipe = make_full_pipe(folder.path("pipe"));
  const std::string trace = folder.write("trace.csv", "");
  Process server(
      "sh", {"-c", R"(exec "$0" 2>"$1")", program_path("switchback-server"), folder.path("pipe")},
      on_loopback({{"SWITCHBACK_AI", "4"}, {"SWITCHBACK_TRACE", trace}}));
  EXPECT_TRUE(wait_until([&] { return read_text(trace).find("\n30,") != std::string::npos; }));
  EXPECT_EQ(server.stop(), 0);
  close(pipe);
}

using FullDisk = Settings;

TEST_F(FullDisk, StopsTheRecordingAndTheTraceWhichStayReadable) {
  const std::string recording = folder.path("run.sbr");
  const std::string trace = folder.path("trace.csv");
  const Variables variables =
      on_loopback({{"SWITCHBACK_AI", "8"}, {"SWITCHBACK_RECORD", recording}});
  ASSERT_EQ(run_briefly(variables).status, 0);
  const std::uintmax_t room = std::filesystem::file_size(recording) + 50'000;

  const ProcessResult run =
      run_to_end("prlimit",
                 {fmt::format("--fsize={}", room), program_path("switchback-server"), "--fast",
                  "--seconds=60", "--trace", trace, "--report", folder.path("report.json")},
                 variables);
  EXPECT_EQ(run.status, 1) << run.errors;
  EXPECT_THAT(run.errors, HasSubstr("error: The recording has stopped: " + recording));
  EXPECT_THAT(run.errors, HasSubstr("error: " + trace + ": cannot be written"));
  EXPECT_EQ(nlohmann::json::parse(read_text(folder.path("report.json")))["ticks"], 3600);

  const std::string rows = read_text(trace);
  EXPECT_GT(rows.size(), room - 100);
  EXPECT_THAT(rows.substr(rows.rfind('\n', rows.size() - 2)),
              testing::MatchesRegex("\n[0-9]+,[0-9]+(,-?[0-9]+\\.[0-9]{6}){3}0*\n"));
  const Recording cut(recording);
  EXPECT_FALSE(cut.complete());
  EXPECT_GE(cut.last_tick(), 60);
}

}  // namespace
}  // namespace switchback
