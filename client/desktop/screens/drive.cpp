#include "client/desktop/screens/drive.h"

#include <SDL.h>

#include <array>

#include "client/desktop/audio/speakers.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/session_notice.h"
#include "client/desktop/stage.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/chat_box.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

constexpr double kMouseAim = 0.004;  // radians for each unit that the pointer is dragged

class Drive final : public Screen {
 public:
  explicit Drive(const Desk& desk)
      : options_(desk.options),
        window_(desk.window),
        speakers_(desk.speakers),
        tools_{make_network_view(options_), make_physics_view(options_),
               make_tuning_panel(options_)} {
    SDL_StopTextInput();
    connect();
  }
  ~Drive() override { session_->leave(); }

  void handle(const SDL_Event& event) override {
    if (event.type == SDL_KEYDOWN) press(event.key);
    if (event.type == SDL_KEYUP) keyboard_.release(event.key.keysym.scancode);
    if (event.type == SDL_TEXTINPUT) chat_.type(event.text.text);
    if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
      keyboard_.move_aim({kMouseAim * event.motion.xrel, -kMouseAim * event.motion.yrel});
    }
  }

  void advance(double now) override {
    now_ = now;
    session_->advance(now, keyboard_, [&] {
      for (const auto& tool : tools_) tool->note_tick(*session_);
    });
    speakers_.play(session_->soundscape().listen(session_->replica(), now));
    for (const ChatLine& line : session_->replica().take_chat()) {
      log::info("{}: {}", line.from.empty() ? "the server" : "chat from " + line.from, line.text);
      chat_.add(line, now_);
    }
  }

  Scene compose(double now, double aspect) override {
    Scene scene = stage_.compose(*session_, keyboard_.last(), now, aspect);
    if (session_->post().role == Role::kFreeCamera)
      session_->replica().move_camera(scene.view.eye.origin);
    session_->soundscape().note_camera(session_->replica(), scene.view.eye, session_->subject(),
                                       now);
    if (session_->replica().phase() == Phase::kPlaying) {
      for (const auto& tool : tools_) tool->add_to(scene, *session_, stage_.fleet());
    }
    return scene;
  }

  void draw_interface() override {
    if (const std::optional<ui::Notice> notice = notice_of(*session_, options_)) {
      ui::draw_notice(*notice);
      return;
    }
    stage_.draw_instruments(*session_);
    for (const auto& tool : tools_) tool->draw(*session_, stage_.view());
    chat_.draw(now_);
  }

  bool closed() const override { return closed_; }
  bool playing() const override { return session_->level() != nullptr; }
  bool failed() const override { return session_->ended(); }

 private:
  void connect() {
    if (session_) {
      options_.replica.resume = session_->replica().resume_token();
      options_.replica.correction = session_->replica().correction();
    }
    session_.emplace(options_);
    stage_ = {};
    keyboard_ = {};
  }

  void press(const SDL_KeyboardEvent& event) {
    const SDL_Scancode key = event.keysym.scancode;
    const bool enter = key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER;
    if (chat_.is_open()) {
      if (key == SDL_SCANCODE_BACKSPACE) chat_.erase_last();
      if (enter || key == SDL_SCANCODE_ESCAPE) close_chat(enter);
      return;
    }
    if (event.repeat != 0) return;
    if (enter && session_->ended()) connect();
    // By its letter, since the notice names it.
    if (event.keysym.sym == SDLK_y && session_->changed_key()) {
      options_.accepted_key = session_->changed_key()->offered;
      connect();
    }
    if (const std::optional<Action> action = action_of(key, session_->post().role)) {
      keyboard_.press(key, *action);
      perform(*action);
    }
  }

  void perform(Action action) {
    Replica& replica = session_->replica();
    for (const auto& tool : tools_) tool->perform(action, *session_);
    if (action == Action::kMute) {
      speakers_.toggle_mute();
      log::info("sound is {}", speakers_.muted() ? "muted" : "unmuted");
    }
    if (action == Action::kLeaveOrEnter) session_->leave_or_enter();
    if (action == Action::kNextSeat && replica.seat()) replica.next_seat();
    if (action == Action::kCallVehicle) replica.call_vehicle();
    if (action == Action::kWatchNext) session_->watch_next();
    if (action == Action::kChat && replica.phase() == Phase::kPlaying) open_chat();
    if (action == Action::kFullscreen) window_.toggle_fullscreen();
    if (action == Action::kQuit) closed_ = true;
  }

  void open_chat() {
    keyboard_.release_all();
    chat_.open();
    SDL_StartTextInput();
    log::info("keys write chat until Enter or Esc");
  }

  void close_chat(bool send) {
    SDL_StopTextInput();
    const std::string line = chat_.submit();
    if (send && !line.empty()) session_->replica().say(line);
  }

  ClientOptions& options_;
  Window& window_;
  audio::Speakers& speakers_;
  std::array<std::unique_ptr<Tool>, 3> tools_;
  std::optional<Session> session_;
  Stage stage_;
  Keyboard keyboard_;
  ui::ChatBox chat_;
  bool closed_ = false;
  double now_ = 0;
};

}  // namespace

std::unique_ptr<Screen> make_drive(const Desk& desk) { return std::make_unique<Drive>(desk); }

}  // namespace switchback::desktop
