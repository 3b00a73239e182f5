#include "client/desktop/app.h"

#include <SDL.h>

#include <thread>
#include <utility>

#include "client/desktop/audio/speakers.h"
#include "client/desktop/render/render_thread.h"
#include "client/desktop/stage.h"
#include "client/desktop/ui/chat_box.h"
#include "client/desktop/ui/interface.h"
#include "client/replica/content_cache.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

// Keys and the network are read this often, however long a frame takes.
constexpr std::chrono::milliseconds kPollPeriod{2};
constexpr double kShortestFrame = 1.0 / 360;  // s, for a driver that ignores the display's rate
constexpr double kMouseAim = 0.004;           // radians for each unit that the pointer is dragged

class App {
 public:
  explicit App(ClientOptions options)
      : options_(std::move(options)),
        speakers_(options_.volume > 0 ? audio::Device::open() : nullptr, options_.volume),
        window_(options_.window),
        interface_(window_),
        renderer_(window_, options_.quality) {
    const std::optional<std::string> cache = user_cache_folder();
    options_.replica.cache =
        std::make_shared<ContentCache>(cache ? std::optional(*cache + "/levels") : cache);
    SDL_StopTextInput();
    connect();
  }

  int run() {
    while (!finished()) {
      read_events();
      const bool frame_due = wait_for_frame();
      advance();
      if (frame_due) draw("");
    }
    const int status = session_->ended() ? 1 : 0;
    if (!options_.screenshot.empty()) take_screenshot();
    session_->leave();
    return status;
  }

 private:
  bool finished() const {
    if (!options_.seconds) return quitting_;
    // With a time limit nobody is there to read a notice.
    return quitting_ || session_->ended() || (started_ && now_ - *started_ >= *options_.seconds);
  }

  void connect() {
    if (session_) {
      options_.replica.resume = session_->replica().resume_token();
      options_.replica.correction = session_->replica().correction();
    }
    session_.emplace(options_);
    stage_ = {};
    keyboard_ = {};
  }

  void advance() {
    now_ = steady_seconds();
    session_->advance(now_, keyboard_);
    speakers_.play(session_->soundscape().listen(session_->replica(), now_));
    if (!started_ && session_->level()) started_ = now_;
    for (const ChatLine& line : session_->replica().take_chat()) {
      log::info("{}: {}", line.from.empty() ? "the server" : "chat from " + line.from, line.text);
      chat_.add(line, now_);
    }
  }

  bool wait_for_frame() {
    if (window_.minimized() || now_ - last_frame_ < kShortestFrame) {
      std::this_thread::sleep_for(kPollPeriod / 2);
      return false;
    }
    return renderer_.wait_until_idle(kPollPeriod);
  }

  void draw(const std::string& screenshot) {
    last_frame_ = now_;
    const Size size = window_.pixel_size();
    Scene scene = stage_.compose(*session_, keyboard_.last(), now_,
                                 static_cast<double>(size.width) / size.height);
    if (session_->post().role == Role::kFreeCamera)
      session_->replica().move_camera(scene.view.eye.origin);
    session_->soundscape().note_camera(session_->replica(), scene.view.eye, session_->subject(),
                                       now_);
    const bool fonts_changed = interface_.begin_frame(size);
    draw_interface();
    renderer_.draw({std::move(scene), size, ui::Interface::end_frame(), fonts_changed, screenshot});
  }

  void draw_interface() const {
    if (const std::optional<ui::Notice> notice = session_->notice()) {
      ui::draw_notice(*notice);
      return;
    }
    const Replica& replica = session_->replica();
    stage_.draw_instruments(*session_);
    if (show_network_) {
      ui::draw_network_card(replica.statistics(), replica.correction(), session_->band_counts());
    }
    chat_.draw(now_);
  }

  void take_screenshot() {
    const auto finish_frame = [&] {
      while (!renderer_.wait_until_idle(kPollPeriod)) advance();
    };
    // A new notice takes two frames to find its size.
    for (int spare = session_->notice() ? 2 : 0; spare >= 0; --spare) {
      finish_frame();
      draw(spare == 0 ? options_.screenshot : "");
    }
    finish_frame();
  }

  void read_events() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      ui::Interface::handle(event);
      if (event.type == SDL_QUIT) quitting_ = true;
      if (event.type == SDL_KEYDOWN) press(event.key);
      if (event.type == SDL_KEYUP) keyboard_.release(event.key.keysym.scancode);
      if (event.type == SDL_TEXTINPUT) chat_.type(event.text.text);
      if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
        keyboard_.move_aim({kMouseAim * event.motion.xrel, -kMouseAim * event.motion.yrel});
      }
    }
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
    if (action == Action::kToggleGhosts) {
      replica.correction().draw_only = !replica.correction().draw_only;
      log::info("corrections are {}", replica.correction().draw_only ? "drawn" : "applied");
    }
    if (action == Action::kMute) {
      speakers_.toggle_mute();
      log::info("sound is {}", speakers_.muted() ? "muted" : "unmuted");
    }
    if (action == Action::kLeaveOrEnter) session_->leave_or_enter();
    if (action == Action::kNextSeat && replica.seat()) replica.next_seat();
    if (action == Action::kCallVehicle) replica.call_vehicle();
    if (action == Action::kResync) replica.resync();
    if (action == Action::kToggleNetwork) show_network_ = !show_network_;
    if (action == Action::kWatchNext) session_->watch_next();
    if (action == Action::kChat && replica.phase() == Phase::kPlaying) open_chat();
    if (action == Action::kFullscreen) window_.toggle_fullscreen();
    if (action == Action::kQuit) quitting_ = true;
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

  ClientOptions options_;
  audio::Speakers speakers_;  // opened before any thread that might log
  Window window_;
  ui::Interface interface_;
  RenderThread renderer_;
  std::optional<Session> session_;
  Stage stage_;
  Keyboard keyboard_;
  ui::ChatBox chat_;
  bool show_network_ = true;
  bool quitting_ = false;
  double now_ = steady_seconds();
  double last_frame_ = 0;
  std::optional<double> started_;  // when play first began
};

}  // namespace

int run_client(const ClientOptions& options) { return App(options).run(); }

}  // namespace switchback::desktop
