#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <limits>

#include "common/core/error.h"
#include "common/program/command_line.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

enum class Mode : std::uint8_t { kReplay, kDirect };

struct Arguments : testing::Test {
  Arguments() {
    line.number("--port", port, 0, 65535, "UDP port");
    line.number("--seconds", seconds, 0, std::numeric_limits<double>::infinity(), "How long");
    line.number("--heading", heading, -360, 360, "Where to face");
    line.choice("--mode", mode, {{"replay", Mode::kReplay}, {"direct", Mode::kDirect}}, "How");
    line.text("--vehicle", vehicles, "What to drive");
    line.flag("--fast", fast, "Unpaced");
  }

  bool parse(std::vector<const char*> words) {
    words.insert(words.begin(), "program");
    return line.parse(static_cast<int>(words.size()), words.data());
  }

  std::string refusal(const std::vector<const char*>& words) {
    try {
      parse(words);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  CommandLine line{"program", "Does things."};
  std::uint16_t port = 7777;
  std::optional<double> seconds;
  double heading = 0;
  Mode mode = Mode::kReplay;
  std::vector<std::string> vehicles{"sedan"};
  bool fast = false;
};

TEST_F(Arguments, KeepTheirDefaults) {
  ASSERT_TRUE(parse({}));
  EXPECT_EQ(port, 7777);
  EXPECT_FALSE(seconds);
  EXPECT_THAT(vehicles, ElementsAre("sedan"));
}

TEST_F(Arguments, AreReadByType) {
  ASSERT_TRUE(parse({"--port", "1", "--port=010", "--seconds", "1.5", "--heading", "-90", "--mode",
                     "direct", "--vehicle", "a,b", "--vehicle", "c", "--fast"}));
  EXPECT_EQ(port, 10);
  EXPECT_EQ(seconds, 1.5);
  EXPECT_EQ(heading, -90);
  EXPECT_EQ(mode, Mode::kDirect);
  EXPECT_THAT(vehicles, ElementsAre("a,b", "c"));
  EXPECT_TRUE(fast);
}

TEST_F(Arguments, AreRefusedByName) {
  for (const char* bad : {"65536", "-1", "1.5", "80x", ""}) {
    EXPECT_THAT(refusal({"--port", bad}), HasSubstr("--port: expected a whole number from 0 to"));
  }
  for (const char* bad : {"nan", "inf", "1e999", "-0.1"}) {
    EXPECT_THAT(refusal({"--seconds", bad}), HasSubstr("--seconds: expected a number"));
  }
  EXPECT_THAT(refusal({"--mode", "fast"}), HasSubstr("one of replay, direct"));
  EXPECT_THAT(refusal({"--prot", "1"}), HasSubstr("--prot"));
  EXPECT_THAT(refusal({"--port"}), HasSubstr("--port"));
  EXPECT_THAT(refusal({"--vehicle", "a", "stray"}), HasSubstr("stray"));
}

TEST_F(Arguments, HelpShowsDefaultsAndRanges) {
  testing::internal::CaptureStdout();
  EXPECT_FALSE(parse({"--help"}));
  const std::string help = testing::internal::GetCapturedStdout();
  EXPECT_THAT(help, HasSubstr("N=7777"));
  EXPECT_THAT(help, HasSubstr("0 to 65535"));
  EXPECT_THAT(help, HasSubstr("replay|direct=replay"));
}

TEST_F(Arguments, NameOneSubcommand) {
  std::vector<std::string> files;
  CommandLine check = line.subcommand("check", "Checks files");
  check.text("FILE", files, "What to check").required();
  const CommandLine drive = line.subcommand("drive", "Drives");
  ASSERT_TRUE(parse({"check", "a.toml", "b.toml"}));
  EXPECT_TRUE(check.chosen());
  EXPECT_FALSE(drive.chosen());
  EXPECT_THAT(files, ElementsAre("a.toml", "b.toml"));
  EXPECT_THAT(refusal({}), HasSubstr("subcommand"));
  EXPECT_THAT(refusal({"check"}), HasSubstr("FILE"));
  EXPECT_THAT(refusal({"chek"}), HasSubstr("chek"));
}

TEST(Program, ExitStatusTellsBadInputFromFailure) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(run_program("p", [] { return 0; }), 0);
  EXPECT_EQ(run_program("p", []() -> int { throw InputError("a\nb"); }), 2);
  EXPECT_EQ(run_program("p", []() -> int { throw std::runtime_error("c"); }), 1);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "p: a\\x0ab\np: c\n");
}

TEST(Process, IsWatchedAndStopped) {
  Process child("sh", {"-c", "echo on $PLACE >&2; exec sleep 100"}, {{"PLACE", "7"}});
  EXPECT_EQ(child.wait_for_line("on "), "7");
  EXPECT_EQ(child.stop(), 128 + SIGTERM);
  EXPECT_FALSE(child.wait_for_line("never"));
  EXPECT_EQ(run_to_end("cat", {source_path("CMakeLists.txt")}).status, 0);
  EXPECT_EQ(run_to_end("no-such-program").status, 127);
}

}  // namespace
}  // namespace switchback
