// The whole client, worked by nothing but a virtual gamepad, against a real server.
#include <fcntl.h>
#include <unistd.h>

#include <thread>

#include "client/desktop/app.h"
#include "common/core/log.h"
#include "tests/control/virtual_device.h"
#include "tests/e2e/control/in_process.h"

namespace switchback::desktop {
namespace {

// Keeps this process's log in a file, for as long as it lives.
class CapturedLog {
 public:
  explicit CapturedLog(std::string file) : file_(std::move(file)), before_(dup(STDERR_FILENO)) {
    log::set_level(log::Level::kInfo);
    const int descriptor = open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    dup2(descriptor, STDERR_FILENO);
    close(descriptor);
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() {
    dup2(before_, STDERR_FILENO);
    close(before_);
  }

  // After whatever was last waited for.
  testing::AssertionResult comes(std::string_view text) {
    const auto place = [&] { return read_text(file_).find(text, read_); };
    if (!wait_until([&] { return place() != std::string::npos; })) {
      return testing::AssertionFailure() << read_text(file_);
    }
    read_ = place() + text.size();
    return testing::AssertionSuccess();
  }

 private:
  std::string file_;
  int before_;
  std::size_t read_ = 0;
};

void tap(VirtualDevice& pad, int button) {
  for (const bool down : {true, false}) {
    pad.hold(button, down);
    ASSERT_TRUE(wait_until([&] { return pad.is_down(button) == down; }));
  }
}

void play(const Server& server, CapturedLog& log) {
  ASSERT_TRUE(log.comes("showing the menu"));
  std::optional<VirtualDevice> pad(std::in_place, SDL_JOYSTICK_TYPE_GAMECONTROLLER, "First pad");
  ASSERT_TRUE(log.comes("plugged in: First pad"));
  tap(*pad, SDL_CONTROLLER_BUTTON_A);  // Join a server
  tap(*pad, SDL_CONTROLLER_BUTTON_A);  // the recent one
  ASSERT_TRUE(log.comes("seated in"));
  EXPECT_LT(length(server.last_position()), 0.5);
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
  ASSERT_TRUE(wait_until([&] { return server.last_position().x > 3; }));
  EXPECT_NEAR(server.last_position().y, 0, 0.5);

  pad.emplace(SDL_JOYSTICK_TYPE_GAMECONTROLLER, "Second pad");
  ASSERT_TRUE(log.comes("unplugged: First pad"));
  ASSERT_TRUE(log.comes("plugged in: Second pad"));
  pad->move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0.5);
  pad->move(SDL_CONTROLLER_AXIS_LEFTX, 1);
  ASSERT_TRUE(wait_until([&] { return server.last_position().y < -2; }));

  tap(*pad, SDL_CONTROLLER_BUTTON_START);
  ASSERT_TRUE(log.comes("help is open"));
  tap(*pad, SDL_CONTROLLER_BUTTON_BACK);
  EXPECT_TRUE(log.comes("showing the menu"));
}

using Gamepad = InProcess;

TEST_F(Gamepad, GoesFromTheMenuToDrivingAndIsSwappedOnTheWay) {
  const Server server;
  home.write("switchback/settings.toml",
             "format = 1\n[[recent]]\naddress = \"" + server.address() + "\"\n");
  const std::array arguments{"switchback-client", "--quality", "low", "--window", "320x180"};
  const ClientOptions options =
      parse_client_options(static_cast<int>(arguments.size()), arguments.data()).value();
  CapturedLog log(home.path("log"));
  const std::jthread player([&] {
    play(server, log);
    SDL_Event quit{.type = SDL_QUIT};
    SDL_PushEvent(&quit);
  });
  EXPECT_EQ(run_client(options), 0);
}

}  // namespace
}  // namespace switchback::desktop
