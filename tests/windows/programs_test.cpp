// What differs for our programs on Windows: the console, the user's folders, and paths.
#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <thread>

#include "common/platform/file_system.h"
#include "common/platform/output_file.h"
#include "common/platform/socket.h"
#include "common/platform/windows/command_line.h"
#include "common/platform/windows/win32.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::HasSubstr;

// As the console does it: on a new thread of the process, which starts in the system's routine.
void send_console_event(const Process& process, std::intptr_t event) {
  const win32::Handle target(OpenProcess(PROCESS_ALL_ACCESS, FALSE, process.pid()));
  auto* routine =
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernel32"), "CtrlRoutine"));
  const win32::Handle thread(CreateRemoteThread(
      target.get(), nullptr, 0, reinterpret_cast<LPTHREAD_START_ROUTINE>(routine),
      reinterpret_cast<void*>(event), 0, nullptr));  // NOLINT(performance-*)
  ASSERT_NE(thread, nullptr);
}

TEST(WindowsConsole, ClosingItOrControlCStopsAServerCleanly) {
  for (const int event : {CTRL_CLOSE_EVENT, CTRL_C_EVENT}) {
    const TemporaryDirectory folder;
    ServerProcess server(
        {"--record", folder.path("run.sbrec"), "--report", folder.path("report.json")});
    BotsProcess bots({"--connect", server.address()});
    ASSERT_TRUE(bots.wait_for("playing", 1));
    send_console_event(server, event);
    EXPECT_EQ(server.wait(), 0) << server.errors();
    EXPECT_THAT(server.errors(), testing::Not(HasSubstr("\r")));
    EXPECT_TRUE(bots.wait_for_line("the server has shut down")) << bots.errors();
    EXPECT_THAT(read_text(folder.path("report.json")), HasSubstr("\"peak_players\": 1"));
    EXPECT_EQ(run_to_end("switchback-lab", {"replay", folder.path("run.sbrec"), "--verify"}).status,
              0);
  }
}

TEST(WindowsPaths, NarrowTextIsUtf8) {
  EXPECT_EQ(std::filesystem::path("賽車 é 🚗").native(), L"\x8cfd\x8eca \xe9 \xd83d\xde97");
  EXPECT_EQ(std::filesystem::path(L"\x8cfd\xd83d\xde97").string(), "賽🚗");
}

TEST(WindowsPaths, AServerReadsAndWritesUnderNamesInAnyScript) {
  const TemporaryDirectory folder;
  const std::string level = folder.write(
      "مسار трасса/賽道.toml", read_text(source_path("common/assets/levels/stadium.toml")));
  const std::string recording = folder.path("مسار трасса\\🚗.sbrec");
  const ProcessResult server = run_to_end("switchback-server",
                                          {"--bind", "127.0.0.1", "--port", "0", "--level", level,
                                           "--record", recording, "--fast", "--seconds", "2"},
                                          {{"LOCALAPPDATA", folder.path("使用者")}});
  ASSERT_EQ(server.status, 0) << server.errors;
  EXPECT_TRUE(std::filesystem::exists(win32::wide(folder.path()) +
                                      L"\\\x4f7f\x7528\x8005\\Switchback\\server.db"));
  EXPECT_EQ(run_to_end("switchback-lab", {"replay", recording, "--verify"}).status, 0);
  EXPECT_THAT(run_to_end("switchback-lab", {"replay", folder.path("沒有.sbrec")}).errors,
              HasSubstr("沒有.sbrec"));
}

TEST(WindowsPaths, ASharesPathStaysWhole) {
  EXPECT_EQ(absolute_path(R"(\\server\share\a\..\b)"), R"(\\server\share\b)");
}

TEST(WindowsPaths, ADashAndNulAreStreamsAndNoFiles) {
  const auto drive_into = [](const std::string& output) {
    return run_to_end("switchback-lab", {"drive", "--vehicle", "sedan", "--level", "stadium",
                                         "--seconds", "1", "--out", output});
  };
  EXPECT_THAT(drive_into("-").output, testing::StartsWith("time_s,"));
  EXPECT_EQ(drive_into("NUL").status, 0);
  EXPECT_TRUE(output_target("NUL").empty());
}

TEST(WindowsSockets, AnEmptySocketWouldBlock) {
  const UdpSocket socket({kLoopback, 0});
  EXPECT_FALSE(socket.receive());
  EXPECT_EQ(take_socket_error(), std::errc::operation_would_block);
}

TEST(WindowsThreads, AThreadLocalIsDestroyedBeforeItsMemoryIsFreed) {
  static std::array<std::uint64_t, 8> at_the_end{};
  struct Witness {
    ~Witness() { at_the_end = words; }
    std::array<std::uint64_t, 8> words;
  };
  std::thread([] {
    thread_local Witness witness;
    witness.words.fill(7);
  }).join();
  EXPECT_THAT(at_the_end, testing::Each(7));
}

// The rules are those of CommandLineToArgvW.
TEST(WindowsArguments, QuotesAndBackslashesArriveAsTheyWereGiven) {
  EXPECT_EQ(win32::command_line("a b.exe", {"", R"(say "hi")", R"(C:\d\)", R"(\")"}),
            LR"("a b.exe" "" "say \"hi\"" "C:\d\\" "\\\"")");
}

}  // namespace
}  // namespace switchback
