#include "client/desktop/app.h"

#include <SDL.h>

#include <thread>
#include <utility>

#include <fmt/core.h>
#include "client/desktop/audio/audio_output.h"
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/menu/menu_screen.h"
#include "client/desktop/render/render_thread.h"
#include "client/desktop/screens/screen.h"
#include "client/desktop/settings/settings_file.h"
#include "client/desktop/ui/ui_context.h"
#include "client/replica/content_cache.h"
#include "common/content/toml/toml_node.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"
#include "common/platform/output_file.h"
#include "common/platform/stop_signal.h"

namespace switchback::desktop {
namespace {

// Keys and the network are read this often, however long a frame takes.
constexpr std::chrono::milliseconds kPollPeriod{2};
constexpr double kMinFrameTime = 1.0 / 360;  // s, for a driver that ignores the display's rate

class App {
 public:
  explicit App(ClientOptions options)
      : options_(std::move(options)),
        settings_(user_config_folder(), options_),
        audio_output_(std::in_place, audio_device(), options_.volume),
        window_(options_.window),
        ui_context_(window_, options_.language),
        renderer_(std::in_place, window_, options_.quality) {
    ui_context_.set_action_mapper(action_mapper_);
    const std::optional<std::string> cache = user_cache_folder();
    options_.replica.cache =
        std::make_shared<ContentCache>(cache ? std::optional(*cache + "/levels") : cache);
    const ScreenContext context{options_, window_, *audio_output_, action_mapper_, &settings_};
    if (options_.menu) {
      screen_ = make_menu_screen(context);
    } else {
      screen_ = options_.replay.empty() ? make_drive_screen(context) : make_replay_screen(context);
    }
  }

  int run() {
    while (!finished()) {
      read_events();
      apply_options();
      const bool frame_due = wait_for_frame();
      advance();
      if (frame_due) draw("");
    }
    const int status = screen_->failed() ? 1 : 0;
    if (options_.screenshot) take_screenshot();
    return status;
  }

 private:
  std::unique_ptr<audio::AudioDevice> audio_device() const {
    return options_.volume > 0 ? audio::AudioDevice::open() : nullptr;
  }

  // The menu may change the options at any time.
  void apply_options() {
    ui_context_.set_language(options_.language);
    if (std::exchange(volume_, options_.volume) != options_.volume) {
      audio_output_.reset();  // there is one device at a time
      audio_output_.emplace(audio_device(), volume_);
    }
    if (std::exchange(quality_, options_.quality) != options_.quality) {
      renderer_.emplace(window_, quality_);
      fonts_lost_ = true;
    }
  }

  bool finished() const {
    if (quitting_ || stop_requested() || screen_->closed()) return true;
    // With a time limit nobody is there to read a notice.
    return options_.seconds &&
           (screen_->failed() || (started_ && now_ - *started_ >= *options_.seconds));
  }

  void advance() {
    now_ = steady_seconds();
    screen_->advance(now_);
    if (!started_ && screen_->playing()) started_ = now_;
    if (options_.status_file) write_status(*options_.status_file);
  }

  void write_status(const std::string& path) {
    ClientStatus status{{"muted", fmt::format("{}", audio_output_->muted())}};
    for (const auto& [id, device] : action_mapper_.devices().plugged_in())
      status["devices"] += (status["devices"].empty() ? "" : ", ") + device.name;
    screen_->report(status);
    if (std::exchange(written_status_, status) == status) return;
    std::string text(kStatusFileHeading);
    for (const auto& [key, value] : status)
      text += fmt::format("{} = {}\n", key, toml_string(value));
    write_file(path, text);
  }

  bool wait_for_frame() {
    if (window_.minimized() || now_ - last_frame_ < kMinFrameTime) {
      std::this_thread::sleep_for(kPollPeriod / 2);
      return false;
    }
    return renderer_->wait_until_idle(kPollPeriod);
  }

  void draw(const std::string& screenshot) {
    last_frame_ = now_;
    const Size size = window_.pixel_size();
    Scene scene = screen_->build_scene(now_, static_cast<double>(size.width) / size.height);
    const bool fonts_changed = ui_context_.begin_frame(size) || fonts_lost_;
    fonts_lost_ = false;
    screen_->draw_ui();
    renderer_->draw(
        {std::move(scene), size, ui::UiContext::end_frame(), fonts_changed, screenshot});
  }

  void take_screenshot() {
    const auto finish_frame = [&] {
      while (!renderer_->wait_until_idle(kPollPeriod)) advance();
    };
    // A new card takes two frames to find its size.
    for (int frames_left = 2; frames_left >= 0; --frames_left) {
      finish_frame();
      draw(frames_left == 0 ? *options_.screenshot : "");
    }
    finish_frame();
  }

  void read_events() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      ui_context_.handle(event);
      if (event.type == SDL_QUIT) quitting_ = true;
      screen_->handle(event);
      if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
    }
  }

  ClientOptions options_;
  SettingsFile settings_;
  double volume_ = options_.volume;
  Quality quality_ = options_.quality;
  std::optional<audio::AudioOutput> audio_output_;  // opened before any thread that might log
  Window window_;
  ui::UiContext ui_context_;
  ActionMapper action_mapper_{user_config_folder()};
  std::optional<RenderThread> renderer_;
  std::unique_ptr<Screen> screen_;
  bool fonts_lost_ = false;  // their texture went with the last renderer
  ClientStatus written_status_;
  bool quitting_ = false;
  double now_ = steady_seconds();
  double last_frame_ = 0;
  std::optional<double> started_;  // when play first began
};

}  // namespace

int run_client(const ClientOptions& options) {
  catch_stop_signals();
  return App(options).run();
}

}  // namespace switchback::desktop
