// The screen that plays a recording.
#include <SDL.h>

#include <set>
#include <utility>

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/hud/chat_box.h"
#include "client/desktop/hud/hud.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/input/input_builder.h"
#include "client/desktop/input/mouse.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/replay/replay_bar.h"
#include "client/desktop/replay/replay_text.h"
#include "client/desktop/screens/screen.h"
#include "client/desktop/ui/translation.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

constexpr Tick kSkipSeconds = 5;
constexpr double kCameraNameTime = 2;  // s

// The key that each gamepad button stands for.
constexpr auto kButtonKeys = std::to_array<std::pair<int, SDL_Scancode>>({
    {SDL_CONTROLLER_BUTTON_A, SDL_SCANCODE_SPACE},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_SCANCODE_LEFT},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_SCANCODE_RIGHT},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_SCANCODE_UP},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_SCANCODE_DOWN},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, SDL_SCANCODE_COMMA},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, SDL_SCANCODE_PERIOD},
});

// The keys of any video player. Returns whether this is one of them.
bool press_playback_key(SDL_Scancode key, bool repeated, ReplaySession& replay) {
  const Recording& recording = replay.player().recording();
  const Tick skip = kSkipSeconds * recording.header().tick_rate;
  switch (key) {
    case SDL_SCANCODE_SPACE:
      if (!repeated) replay.toggle_pause();
      return true;
    case SDL_SCANCODE_LEFT:
    case SDL_SCANCODE_RIGHT:
      replay.seek(replay.player().tick() + (key == SDL_SCANCODE_RIGHT ? skip : -skip));
      return true;
    case SDL_SCANCODE_HOME:
    case SDL_SCANCODE_END:
      replay.seek(key == SDL_SCANCODE_HOME ? recording.first_tick() : recording.last_tick());
      return true;
    case SDL_SCANCODE_UP:
    case SDL_SCANCODE_DOWN:
      if (!repeated) replay.change_speed(key == SDL_SCANCODE_UP ? 1 : -1);
      return true;
    case SDL_SCANCODE_COMMA:
    case SDL_SCANCODE_PERIOD:
      replay.step(key == SDL_SCANCODE_PERIOD);
      return true;
    default:
      return false;
  }
}

class ReplayScreen final : public Screen {
 public:
  explicit ReplayScreen(const ScreenContext& context)
      : context_(context), replay_(context.options.replay), rig_(context.options.camera) {
    SDL_StopTextInput();
    replay_.set_own_name(context.options.replica.name);
    const Recording& recording = replay_.player().recording();
    log::info("playing a recording of {} on level {}", clock_text(recording, recording.last_tick()),
              recording.level()->name);
  }

  void handle(const SDL_Event& event) override {
    if (event.type == SDL_KEYDOWN &&
        press_playback_key(event.key.keysym.scancode, event.key.repeat != 0, replay_))
      return;
    for (const auto& [button, key] : kButtonKeys) {
      const bool pressed = event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == button;
      if (pressed && press_playback_key(key, false, replay_)) return;
    }
    if (event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == SDL_CONTROLLER_BUTTON_X)
      return on_action(Action::kHelp);
    move_camera_by_mouse(event, rig_);
    const ControlScheme scheme =
        rig_.flies() ? ControlScheme::kFreeCamera : ControlScheme::kSpectator;
    for (const Action action : context_.action_mapper.handle(event, scheme, input_builder_))
      on_action(action);
  }

  void advance(double now) override {
    replay_.advance(now - std::exchange(advanced_at_, now).value_or(now));
    context_.audio_output.play(replay_.listen());
    log_new_warnings();
  }

  Scene build_scene(double now, double aspect) override {
    const ShownTick shown = replay_.shown();
    const double seconds = replay_.seconds();
    double played = seconds - std::exchange(last_frame_seconds_, seconds);
    if (std::exchange(jump_count_, replay_.jump_count()) != replay_.jump_count()) {
      visuals_.reset();
      chat_ = {};
      played = 0;
    }
    visuals_.pose(*shown.world, shown.vehicles, {shown.fraction, std::max(played, 0.0)});
    visuals_.apply_paints(replay_.hud_values().game);
    visuals_.show_riders(
        shown.players, [&](VehicleId id) { return replay_.effects().crew().find(id) != nullptr; });
    view_ = aim_camera(now - std::exchange(last_frame_at_, now).value_or(now), played);
    view_.aspect = aspect;

    replay_.on_camera(view_.eye, rig_.flies());

    Scene scene{.level = replay_.player().recording().level(), .time = seconds, .view = view_};
    visuals_.add_vehicles(*shown.world, scene);
    replay_.effects().add_to(scene, shown.fraction);
    add_zones_and_gates(hud_frame(), scene);
    chat_.add_spoken_lines(hud_frame(), replay_.effects().crew(), seconds);
    return scene;
  }

  void draw_ui() override {
    if (!ui_shown_) return;
    const HudFrame frame = hud_frame();
    ui::draw_name_tags(view_,
                       ui::name_tags(frame, rig_.flies() ? kNoVehicle : frame.values.followed));
    if (ReplayBar::leaves_room()) {
      ui::draw_minimap(frame, rig_.flies(), map_colors_);
      if (!rig_.flies())
        ui::draw_vehicle_instruments(frame, rig_, context_.options.preferences.mph);
    }
    ui::draw_markers(frame);
    ui::draw_panels(frame);
    if (advanced_at_.value_or(0) < camera_named_until_) ui::draw_hint(camera_name());
    chat_.draw(replay_.seconds(), kBarHeight);
    // Last, since it may seek, which ends the life of the frame's values.
    if (bar_.draw(replay_)) leave_free_camera();
  }

  void report(ClientStatus& status) const override {
    status["screen"] = "replay";
    status["following"] = vehicle_title(english_, replay_.shown(), replay_.followed_vehicle());
    const bool trackside = rig_.kind() == CameraKind::kTrackside;
    status["camera"] = rig_.flies() ? "free" : trackside ? "trackside" : "following";
    if (replay_.paused()) status["paused_at_tick"] = std::to_string(replay_.player().tick());
  }

  bool closed() const override { return closed_; }
  bool playing() const override { return true; }

 private:
  static constexpr float kBarHeight = 130;

  HudFrame hud_frame() {
    return {replay_.player().world(), replay_.hud_values(), replay_.shown().players, visuals_,
            view_};
  }

  void on_action(Action action) {
    if (action == Action::kWatchNext) {
      replay_.follow_next((SDL_GetModState() & KMOD_SHIFT) == 0);
      leave_free_camera();
    }
    if (action == Action::kNextCamera) next_camera();
    if (action == Action::kHelp) ui_shown_ = !ui_shown_;
    if (action == Action::kMute) context_.audio_output.toggle_mute();
    if (action == Action::kFullscreen) context_.window.toggle_fullscreen();
    if (action == Action::kQuit) closed_ = true;
  }

  void next_camera() {
    rig_.next(true, true);
    camera_named_until_ = advanced_at_.value_or(0) + kCameraNameTime;
  }

  std::string camera_name() const {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"hud.camera.chase", "hud.camera.hood", "hud.camera.orbit", "replay.trackside_camera"});
    return ui::tr(rig_.flies() ? "hud.camera.free" : kNames[static_cast<std::size_t>(rig_.kind())]);
  }

  // Whoever picks a vehicle wants to see it.
  void leave_free_camera() {
    if (rig_.flies()) rig_.next(true);
  }

  // The camera moves while the replay is paused, and keeps up with one that is fast.
  View aim_camera(double elapsed, double played) {
    const World& world = replay_.player().world();
    const Input input = input_builder_.build(elapsed, 0);
    input_builder_.commit(input);
    rig_.set_settings(context_.options.preferences.camera());
    rig_.turn_by_axes(input_builder_.aim_axes(), elapsed);
    if (rig_.flies()) return rig_.fly(world, input, elapsed);
    return rig_.follow(world, visuals_.find(replay_.followed_vehicle()), std::max(elapsed, played));
  }

  void log_new_warnings() {
    const bool found_damage = !replay_.player().playback().damaged_segments().empty();
    if (std::exchange(logged_damage_, found_damage) == found_damage) return;
    for (const std::string& warning : recording_warnings(english_, replay_.player())) {
      if (logged_warnings_.insert(warning).second) log::warning("{}", warning);
    }
  }

  ScreenContext context_;
  ReplaySession replay_;
  InputBuilder input_builder_;
  CameraRig rig_;
  ui::MapColors map_colors_;
  VehicleVisuals visuals_;
  View view_;
  ReplayBar bar_;
  ui::ChatBox chat_;
  bool ui_shown_ = true;
  bool closed_ = false;
  double camera_named_until_ = 0;
  std::optional<double> advanced_at_;
  std::optional<double> last_frame_at_;
  double last_frame_seconds_ = replay_.seconds();  // in the recording's time
  std::uint64_t jump_count_ = 0;
  Catalog english_;  // for the log and the status file

  std::optional<bool> logged_damage_;
  std::set<std::string> logged_warnings_;
};

}  // namespace

std::unique_ptr<Screen> make_replay_screen(const ScreenContext& context) {
  return std::make_unique<ReplayScreen>(context);
}

}  // namespace switchback::desktop
