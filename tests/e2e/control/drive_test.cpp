// The drive's screen against a server, in virtual time. Frames are composed but not drawn.
#include "client/desktop/screens/drive.h"

#include <imgui.h>

#include "client/desktop/audio/speakers.h"
#include "client/desktop/control/controls.h"
#include "client/desktop/scene/free_camera.h"
#include "client/desktop/session.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/interface.h"
#include "client/desktop/ui/key_names.h"
#include "common/content/load.h"
#include "proto/messages/rejoin.h"
#include "tests/control/virtual_device.h"
#include "tests/e2e/control/own_process.h"
#include "tests/support/rig/scenes.h"
#include "tests/support/session/session.h"

namespace switchback::desktop {
namespace {

constexpr int kPollRate = 480;  // a second, about as in the client's main loop
constexpr Size kWindow{640, 360};

// What the client has simulated, and a panel with a field.
struct Record {
  std::vector<std::vector<VehicleState>> ticks;
  VehicleState own;
  bool edit = false;
};

class Recorder final : public Tool {
 public:
  explicit Recorder(Record& record) : record_(record) {}

  void note_tick(Session& session) override {
    std::vector<VehicleState>& states = record_.ticks.emplace_back();
    for (const ShownVehicle& shown : session.replica().vehicles()) {
      states.push_back(shown.state);
      if (shown.state.id == session.subject()) record_.own = shown.state;
    }
  }
  void draw(Session& /*session*/, const View& /*view*/) override {
    if (std::exchange(record_.edit, false)) ImGui::SetKeyboardFocusHere();
    ImGui::InputText("field", text_.data(), text_.size());
  }

 private:
  Record& record_;
  std::array<char, 16> text_{};
};

struct Outing {
  Outing(int frames_a_second, ClientOptions chosen = {})
      : frame_rate(frames_a_second), options(std::move(chosen)) {
    std::vector<std::unique_ptr<Tool>> tools;
    tools.push_back(make_physics_view(options));
    tools.push_back(make_network_view(options));
    tools.push_back(std::make_unique<Recorder>(record));
    const auto connect = [this](const ClientOptions& /*options*/) {
      if (!has_sockets) throw std::runtime_error("there is no socket");
      return server.network.connect(parse_link_spec("rtt=100,jitter=20,loss=5"));
    };
    // Each server has a new key.
    std::remove((user_config_folder().value() + "/known_servers").c_str());
    screen = make_drive({options, window, speakers, controls}, connect, std::move(tools));
    server.connect("rtt=50").input = {.throttle = 0.6F, .steer = 0.2F};
    run(3);
  }

  void run(double seconds) {
    for (auto left = std::lround(seconds * kPollRate); left > 0; --left) {
      const double now = static_cast<double>(++polls) / kPollRate;
      screen->advance(now);
      if (polls % (kPollRate / frame_rate) == 0) {
        view = screen->compose(now, 16.0 / 9).view;
        interface.begin_frame(kWindow);
        screen->draw_interface();
        ui::Interface::end_frame();
      }
      if (polls % (kPollRate / kDefaultTickRate) != 0) continue;
      for (SessionClient& other : server.clients) {
        while (other.replica->advance(now, other.input)) {
        }
      }
      server.authority.tick(now);
      truth.push_back(server.world().state());
    }
  }
  void send(const SDL_Event& event) const {
    ui::Interface::handle(event);
    screen->handle(event);
  }
  void hold(SDL_Scancode key, double seconds) {
    send(key_event(key));
    run(seconds);
    send(key_event(key, false));
  }

  int frame_rate;
  bool has_sockets = true;
  ClientOptions options;
  switchback::Session server{
      {std::make_shared<const Level>(plane_level()), {{"sedan", load_vehicle("sedan")}}}};
  audio::Speakers speakers{nullptr, 0};
  Window window{kWindow};
  ui::Interface interface{window, Language::kEnglish};
  Controls controls{std::nullopt};
  ui::KeyNames key_names{controls};
  Record record;
  std::vector<WorldState> truth;
  std::unique_ptr<Screen> screen;
  View view;
  int polls = 0;
};

using DriveScreen = InOwnProcess;

TEST_F(DriveScreen, TheSimulationIsTheSameAtTenAndAt240FramesASecond) {
  const auto drive = [](int frame_rate, double left_turn) {
    Outing outing(frame_rate);
    outing.send(key_event(SDL_SCANCODE_W));
    outing.run(2.013);
    outing.hold(SDL_SCANCODE_A, left_turn);
    outing.hold(SDL_SCANCODE_F2, 0.1);
    outing.hold(SDL_SCANCODE_P, 0.1);
    outing.hold(SDL_SCANCODE_SPACE, 0.03);  // between two slow frames
    outing.hold(SDL_SCANCODE_D, 0.81);
    outing.hold(SDL_SCANCODE_S, 0.5);
    EXPECT_GT(length(outing.record.own.body.position), 10);
    return std::pair{outing.record.ticks, outing.truth};
  };
  const auto [slow_client, slow_server] = drive(10, 0.437);
  const auto [fast_client, fast_server] = drive(240, 0.437);
  ASSERT_GT(slow_client.size(), 240U);
  ASSERT_EQ(slow_client.back().size(), 2U);
  EXPECT_TRUE(slow_client == fast_client);
  EXPECT_TRUE(slow_server == fast_server);
  // A key that is held one tick longer does show, even at the slow rate.
  EXPECT_FALSE(drive(10, 0.437 + 1.0 / kDefaultTickRate).second.back() == slow_server.back());
}

TEST_F(DriveScreen, KeysDriveBesideAPanelButNotWhileItsFieldIsEdited) {
  Outing outing(30);
  outing.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(outing.record.own.controls.throttle, 1);
  outing.record.edit = true;
  outing.run(0.3);
  outing.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(outing.record.own.controls.throttle, 0);
  outing.hold(SDL_SCANCODE_ESCAPE, 0.3);
  EXPECT_FALSE(outing.screen->closed());
  outing.hold(SDL_SCANCODE_TAB, 0.3);
  outing.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(outing.record.own.controls.throttle, 1);
}

TEST_F(DriveScreen, EscapeClosesTheTuningPanelBeforeItEndsTheDrive) {
  Outing outing(30);
  outing.hold(SDL_SCANCODE_U, 0.1);
  EXPECT_TRUE(outing.options.panels.contains(Panel::kTuning));
  outing.hold(SDL_SCANCODE_ESCAPE, 0.1);
  EXPECT_FALSE(outing.options.panels.contains(Panel::kTuning));
  EXPECT_FALSE(outing.screen->closed());
  outing.hold(SDL_SCANCODE_ESCAPE, 0.1);
  EXPECT_TRUE(outing.screen->closed());
}

TEST_F(DriveScreen, TheOptionsPickTheFirstCameraAndAKeyTheNext) {
  Outing outing(30, {.camera = CameraKind::kHood});
  const auto eye = [&] { return outing.record.own.body.frame().to_local(outing.view.eye.origin); };
  EXPECT_LT(length(eye()), 2);
  outing.hold(SDL_SCANCODE_F2, 0.1);
  EXPECT_GT(eye().x, 3);
  outing.hold(SDL_SCANCODE_F2, 0.1);
  EXPECT_LT(eye().x, -3);
}

TEST_F(DriveScreen, ADraggedViewTurnsBackOnlyWhenTheButtonIsLetGo) {
  Outing outing(30);
  const auto aside = [&] {
    return std::abs(outing.record.own.body.frame().to_local(outing.view.eye.origin).y);
  };
  outing.send({.motion = {.type = SDL_MOUSEMOTION, .state = SDL_BUTTON_LMASK, .xrel = 400}});
  // With no display there is no button to hold, so it is pressed anew for each frame.
  for (int frame = 0; frame < 60; ++frame) {
    outing.send({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}});
    outing.run(1.0 / 30);
  }
  EXPECT_GT(aside(), 3);
  outing.run(2.5);
  EXPECT_LT(aside(), 0.3);
}

TEST_F(DriveScreen, ASpectatorFliesAwayAndComesBack) {
  Outing outing(30, {.replica = {.spectate = true}, .camera = CameraKind::kOrbit});
  const auto range = [&] {
    return distance(outing.record.own.body.position, outing.view.eye.origin);
  };
  outing.hold(SDL_SCANCODE_F2, 0.1);
  outing.hold(SDL_SCANCODE_SPACE, 2);
  EXPECT_GT(range(), FreeCamera::kSpeed);
  outing.hold(SDL_SCANCODE_TAB, 1);
  EXPECT_LT(range(), 12);
}

TEST_F(DriveScreen, HelpLeadsToAKeyThatThenDrivesAndIsNamedInHints) {
  Outing outing(30, {.panels = {Panel::kHelp}});
  const auto press = [&](SDL_Keycode letter) {
    SDL_Event event = key_event(SDL_GetScancodeFromKey(letter));
    event.key.keysym.sym = letter;
    outing.send(event);
    outing.run(0.1);
  };
  EXPECT_EQ(ui::key_name(Action::kForward), "W");
  for (const SDL_Keycode letter : {SDLK_RETURN, SDLK_RETURN, SDLK_8, SDLK_ESCAPE, SDLK_ESCAPE})
    press(letter);
  EXPECT_EQ(ui::key_name(Action::kForward), "8");
  outing.hold(SDL_SCANCODE_8, 0.3);
  EXPECT_EQ(outing.record.own.controls.throttle, 1);
  EXPECT_FALSE(outing.screen->closed());
  press(SDLK_ESCAPE);
  EXPECT_TRUE(outing.screen->closed());
}

TEST_F(DriveScreen, CanBeClosedAfterAReconnectThatThrows) {
  Outing outing(30);
  outing.has_sockets = false;
  outing.server.authority.dismiss_all(std::string(kLevelChangeReason));
  EXPECT_THROW(outing.run(2), std::runtime_error);
  outing.screen.reset();
}

}  // namespace
}  // namespace switchback::desktop
