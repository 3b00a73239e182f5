// The drive's screen against a server, in virtual time. Frames are composed but not drawn.
#include "client/desktop/screens/screen.h"

#include <imgui.h>

#include "client/desktop/audio/audio_output.h"
#include "client/desktop/camera/free_camera.h"
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/session/client_session.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/ui_context.h"
#include "common/content/load.h"
#include "common/platform/file_system.h"
#include "tests/control/virtual_device.h"
#include "tests/e2e/control/in_process.h"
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

  void on_tick(ClientSession& session) override {
    std::vector<VehicleState>& states = record_.ticks.emplace_back();
    for (const ShownVehicle& shown : session.replica().vehicles()) {
      states.push_back(shown.state);
      if (shown.state.id == session.followed_vehicle()) record_.own = shown.state;
    }
  }
  void draw(ClientSession& /*session*/, const View& /*view*/) override {
    if (std::exchange(record_.edit, false)) ImGui::SetKeyboardFocusHere();
    ImGui::InputText("field", text_.data(), text_.size());
  }

 private:
  Record& record_;
  std::array<char, 16> text_{};
};

struct DriveFixture {
  DriveFixture(int frames_a_second, ClientOptions chosen = {})
      : frame_rate(frames_a_second), options(std::move(chosen)) {
    ui_context.set_action_mapper(action_mapper);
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
    screen = make_drive_screen({options, window, audio_output, action_mapper}, connect,
                               std::move(tools));
    server.connect("rtt=50").input = {.throttle = 0.6F, .steer = 0.2F};
    run(3);
  }

  void run(double seconds) {
    for (auto left = std::lround(seconds * kPollRate); left > 0; --left) {
      const double now = static_cast<double>(++polls) / kPollRate;
      screen->advance(now);
      if (polls % (kPollRate / frame_rate) == 0) {
        view = screen->build_scene(now, 16.0 / 9).view;
        ui_context.begin_frame(kWindow);
        screen->draw_ui();
        ui::UiContext::end_frame();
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
  void send(const SDL_Event& event) {
    ui_context.handle(event);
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
  audio::AudioOutput audio_output{nullptr, 0};
  Window window{kWindow};
  ui::UiContext ui_context{window, Language::kEnglish};
  ActionMapper action_mapper{std::nullopt};
  Record record;
  std::vector<WorldState> truth;
  std::unique_ptr<Screen> screen;
  View view;
  int polls = 0;
};

using DriveScreen = InProcess;

TEST_F(DriveScreen, TheSimulationIsTheSameAtTenAndAt240FramesASecond) {
  const auto drive = [](int frame_rate, double left_turn) {
    DriveFixture fixture(frame_rate);
    fixture.send(key_event(SDL_SCANCODE_W));
    fixture.run(2.013);
    fixture.hold(SDL_SCANCODE_A, left_turn);
    fixture.hold(SDL_SCANCODE_F2, 0.1);
    fixture.hold(SDL_SCANCODE_P, 0.1);
    fixture.hold(SDL_SCANCODE_SPACE, 0.03);  // between two slow frames
    fixture.hold(SDL_SCANCODE_D, 0.81);
    fixture.hold(SDL_SCANCODE_S, 0.5);
    EXPECT_GT(length(fixture.record.own.body.position), 10);
    return std::pair{fixture.record.ticks, fixture.truth};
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
  DriveFixture fixture(30);
  fixture.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(fixture.record.own.controls.throttle, 1);
  fixture.record.edit = true;
  fixture.run(0.3);
  fixture.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(fixture.record.own.controls.throttle, 0);
  fixture.hold(SDL_SCANCODE_ESCAPE, 0.3);
  EXPECT_FALSE(fixture.screen->shows_pause_menu());
  fixture.hold(SDL_SCANCODE_TAB, 0.3);
  fixture.hold(SDL_SCANCODE_W, 0.3);
  EXPECT_EQ(fixture.record.own.controls.throttle, 1);
}

TEST_F(DriveScreen, EscapeClosesTheTuningPanelBeforeItOpensThePauseMenu) {
  DriveFixture fixture(30);
  fixture.hold(SDL_SCANCODE_U, 0.1);
  EXPECT_TRUE(fixture.options.panels.contains(Panel::kTuning));
  fixture.hold(SDL_SCANCODE_ESCAPE, 0.1);
  EXPECT_FALSE(fixture.options.panels.contains(Panel::kTuning));
  EXPECT_FALSE(fixture.screen->shows_pause_menu());
  fixture.hold(SDL_SCANCODE_ESCAPE, 0.1);
  EXPECT_TRUE(fixture.screen->shows_pause_menu());
}

TEST_F(DriveScreen, TheOptionsPickTheFirstCameraAndAKeyTheNext) {
  DriveFixture fixture(30, {.camera = CameraKind::kHood});
  const auto eye = [&] {
    return fixture.record.own.body.frame().to_local(fixture.view.eye.origin);
  };
  EXPECT_LT(length(eye()), 2);
  fixture.hold(SDL_SCANCODE_F2, 0.1);
  EXPECT_GT(eye().x, 3);
  fixture.hold(SDL_SCANCODE_F2, 0.1);
  EXPECT_LT(eye().x, -3);
}

TEST_F(DriveScreen, ADraggedViewTurnsBackOnlyWhenTheButtonIsLetGo) {
  DriveFixture fixture(30);
  const auto aside = [&] {
    return std::abs(fixture.record.own.body.frame().to_local(fixture.view.eye.origin).y);
  };
  fixture.send({.motion = {.type = SDL_MOUSEMOTION, .state = SDL_BUTTON_LMASK, .xrel = 400}});
  // With no display there is no button to hold, so it is pressed anew for each frame.
  for (int frame = 0; frame < 60; ++frame) {
    fixture.send({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}});
    fixture.run(1.0 / 30);
  }
  EXPECT_GT(aside(), 3);
  fixture.send({.button = {.type = SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}});
  fixture.run(2.5);
  EXPECT_LT(aside(), 0.3);
}

TEST_F(DriveScreen, ASpectatorFliesAwayAndComesBack) {
  DriveFixture fixture(30, {.replica = {.spectate = true}, .camera = CameraKind::kOrbit});
  const auto range = [&] {
    return distance(fixture.record.own.body.position, fixture.view.eye.origin);
  };
  fixture.hold(SDL_SCANCODE_F2, 0.1);
  fixture.hold(SDL_SCANCODE_SPACE, 2);
  EXPECT_GT(range(), FreeCamera::kSpeed);
  fixture.hold(SDL_SCANCODE_TAB, 1);
  EXPECT_LT(range(), 12);
}

TEST_F(DriveScreen, HelpLeadsToAKeyThatThenDrivesAndIsNamedInHints) {
  DriveFixture fixture(30, {.panels = {Panel::kHelp}});
  const auto press = [&](SDL_Keycode letter) {
    SDL_Event event = key_event(SDL_GetScancodeFromKey(letter));
    event.key.keysym.sym = letter;
    fixture.send(event);
    fixture.run(0.1);
  };
  EXPECT_EQ(ui::key_name(Action::kForward), "W");
  for (const SDL_Keycode letter : {SDLK_RETURN, SDLK_RETURN, SDLK_8, SDLK_ESCAPE, SDLK_ESCAPE})
    press(letter);
  EXPECT_EQ(ui::key_name(Action::kForward), "8");
  fixture.hold(SDL_SCANCODE_8, 0.3);
  EXPECT_EQ(fixture.record.own.controls.throttle, 1);
  EXPECT_FALSE(fixture.screen->shows_pause_menu());
  for (const SDL_Keycode letter : {SDLK_ESCAPE, SDLK_UP, SDLK_RETURN}) press(letter);
  EXPECT_TRUE(fixture.screen->closed());
}

TEST_F(DriveScreen, CanBeClosedAfterAReconnectThatThrows) {
  DriveFixture fixture(30);
  fixture.has_sockets = false;
  fixture.server.authority.dismiss_all(ErrorCode::kLevelChange);
  EXPECT_THROW(fixture.run(2), std::runtime_error);
  fixture.screen.reset();
}

}  // namespace
}  // namespace switchback::desktop
