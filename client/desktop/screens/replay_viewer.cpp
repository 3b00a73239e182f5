#include "client/desktop/screens/replay_viewer.h"

#include <SDL.h>

#include <set>
#include <utility>

#include "client/desktop/audio/speakers.h"
#include "client/desktop/control/controls.h"
#include "client/desktop/control/input_mixer.h"
#include "client/desktop/control/pointer.h"
#include "client/desktop/control/post.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/replay/replay_bar.h"
#include "client/desktop/replay/replay_keys.h"
#include "client/desktop/replay/replay_text.h"
#include "client/desktop/scene/camera_rig.h"
#include "client/desktop/ui/crew_tags.h"
#include "client/desktop/ui/hud.h"
#include "client/desktop/ui/minimap.h"
#include "client/desktop/ui/words.h"
#include "common/core/log.h"

namespace switchback::desktop {
namespace {

class ReplayViewer final : public Screen {
 public:
  explicit ReplayViewer(const Desk& desk)
      : window_(desk.window),
        speakers_(desk.speakers),
        controls_(desk.controls),
        screening_(desk.options.replay),
        rig_(desk.options.camera) {
    SDL_StopTextInput();
    const Recording& recording = screening_.reel().recording();
    log::info("playing a recording of {} on level {}", clock_text(recording, recording.last_tick()),
              recording.level()->name);
  }

  void handle(const SDL_Event& event) override {
    if (press_replay_key(event, screening_)) return;
    point_camera(event, rig_);
    const Role role = rig_.flies() ? Role::kFreeCamera : Role::kSpectator;
    for (const Action action : controls_.handle(event, role, mixer_)) perform(action);
  }

  void advance(double now) override {
    screening_.advance(now - std::exchange(advanced_at_, now).value_or(now));
    speakers_.play(screening_.listen());
    log_changes();
  }

  Scene compose(double now, double aspect) override {
    const ShownTick shown = screening_.shown();
    const double seconds = screening_.seconds();
    double played = seconds - std::exchange(composed_seconds_, seconds);
    if (std::exchange(cuts_, screening_.cuts()) != screening_.cuts()) {
      fleet_.cut();
      played = 0;
    }
    fleet_.pose(*shown.world, shown.vehicles, {shown.fraction, std::max(played, 0.0)});
    fleet_.seat(shown.players);
    fleet_.yield_seats(screening_.effects().crew());
    view_ = aim_camera(now - std::exchange(composed_at_, now).value_or(now), played);
    view_.aspect = aspect;
    if (const VehicleId id = screening_.subject(); std::exchange(logged_subject_, id) != id) {
      log::info("following {}", vehicle_title(english_, shown, id));
    }
    screening_.note_camera(view_.eye, rig_.flies());

    Scene scene{.level = screening_.reel().recording().level(), .time = seconds, .view = view_};
    fleet_.add_vehicles(*shown.world, scene);
    screening_.effects().add_to(scene, shown.fraction);
    return scene;
  }

  void draw_interface() override {
    if (!interface_shown_) return;
    const ShownTick shown = screening_.shown();
    const World& world = *shown.world;
    const PosedVehicle* subject = rig_.flies() ? nullptr : fleet_.find(screening_.subject());
    const VehicleId followed = subject != nullptr ? subject->state.id : kNoVehicle;
    ui::draw_crew_tags(view_, crew_tags(world, fleet_, shown.players, followed));
    if (bar_.draw(screening_)) leave_free_camera();
    if (!ReplayBar::leaves_room()) return;
    if (subject != nullptr) {
      const Outline& outline = world.outline(subject->state.model);
      const Vec3& at = subject->state.body.position;
      ui::draw_dial(read_dial(ui::words(), world.params(subject->state.model), outline, *subject,
                              at.z - outline.rest_height - rig_.floor_under(at)));
    }
    ui::draw_minimap(world, fleet_, shown.players, followed, view_);
  }

  bool closed() const override { return closed_; }
  bool playing() const override { return true; }

 private:
  void perform(Action action) {
    if (action == Action::kWatchNext) {
      screening_.follow_next((SDL_GetModState() & KMOD_SHIFT) == 0);
      leave_free_camera();
    }
    if (action == Action::kNextCamera) rig_.next(true);
    if (action == Action::kHelp) interface_shown_ = !interface_shown_;
    if (action == Action::kMute) speakers_.toggle_mute();
    if (action == Action::kFullscreen) window_.toggle_fullscreen();
    if (action == Action::kQuit) closed_ = true;
  }

  // Whoever picks a vehicle wants to see it.
  void leave_free_camera() {
    if (!rig_.flies()) return;
    rig_.next(true);
    log::info("the camera no longer flies");
  }

  // The camera moves while the replay is paused, and keeps up with one that is fast.
  View aim_camera(double elapsed, double played) {
    const World& world = screening_.reel().world();
    const Input input = mixer_.input(elapsed, 0);
    mixer_.advance(input);
    rig_.sweep(mixer_.sweep(), elapsed);
    if (rig_.flies()) return rig_.fly(world, input, elapsed);
    return rig_.follow(world, fleet_.find(screening_.subject()), std::max(elapsed, played));
  }

  void log_changes() {
    const Reel& reel = screening_.reel();
    const Tick paused_at = screening_.paused() ? reel.tick() : -1;
    // Not while the timeline is dragged.
    if (SDL_GetMouseState(nullptr, nullptr) == 0 &&
        std::exchange(logged_pause_, paused_at) != paused_at && screening_.paused()) {
      log::info("paused at tick {}", paused_at);
    }
    const bool met_damage = !reel.playback().damaged_segments().empty();
    if (std::exchange(logged_damage_, met_damage) == met_damage) return;
    for (const std::string& flaw : flaws_of(english_, reel)) {
      if (logged_flaws_.insert(flaw).second) log::warning("{}", flaw);
    }
  }

  Window& window_;
  audio::Speakers& speakers_;
  Controls& controls_;
  Screening screening_;
  InputMixer mixer_;
  CameraRig rig_;
  Fleet fleet_;
  View view_;
  ReplayBar bar_;
  bool interface_shown_ = true;
  bool closed_ = false;
  std::optional<double> advanced_at_;
  std::optional<double> composed_at_;
  double composed_seconds_ = screening_.seconds();  // in the recording's time
  std::uint64_t cuts_ = 0;
  Catalog english_;  // for the log
  VehicleId logged_subject_ = kNoVehicle;
  Tick logged_pause_ = -1;
  std::optional<bool> logged_damage_;
  std::set<std::string> logged_flaws_;
};

}  // namespace

std::unique_ptr<Screen> make_replay_viewer(const Desk& desk) {
  return std::make_unique<ReplayViewer>(desk);
}

}  // namespace switchback::desktop
