// The screen of a player or a spectator on a server.
#include <SDL.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include "client/desktop/hud/chat_box.h"
#include "client/desktop/input/action_mapper.h"
#include "client/desktop/input/mouse.h"
#include "client/desktop/platform/window.h"
#include "client/desktop/rig/rig_tools.h"
#include "client/desktop/screens/drive_hud.h"
#include "client/desktop/screens/pause_menu.h"
#include "client/desktop/screens/screen.h"
#include "client/desktop/text/server_text.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/help_overlay.h"
#include "client/desktop/ui/imgui_input.h"
#include "client/desktop/ui/translation.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

constexpr double kAnnouncementTime = 3;  // s
constexpr float kKeyHintsHeight = 40;

class DriveScreen final : public Screen {
 public:
  DriveScreen(const ScreenContext& context, Connector connector,
              std::vector<std::unique_ptr<Tool>> tools)
      : context_(context),
        options_(context.options),
        action_mapper_(context.action_mapper),
        connector_(std::move(connector)),
        tools_(std::move(tools)),
        scene_builder_(options_.camera, options_.preferences),
        help_(action_mapper_, options_.menu) {
    if (options_.panels.contains(Panel::kHelp)) help_.toggle();
    SDL_StopTextInput();
    connect();
  }
  ~DriveScreen() override {
    pause_menu_.reset();
    if (session_) session_->leave();  // there is none after a reconnect that threw
  }

  void handle(const SDL_Event& event) override {
    const bool is_in_play = in_play();
    if (is_in_play && pause_menu_ && !help_.is_open()) return handle_paused(event);
    if (is_in_play && handle_typing(event)) return;
    if (is_in_play && help_.handle(event)) return input_builder_.release_all();
    if (is_in_play) handle_mouse(event);
    // The driving actions go to `input_builder_`, from which `advance` takes each tick's input.
    const ControlScheme scheme = session_->seat_controls().scheme;
    for (const Action action : action_mapper_.handle(event, scheme, input_builder_)) {
      if (is_in_play || action == Action::kFullscreen) on_action(action);
    }
    if (!is_in_play) answer(ui::answer_of(event));
  }

  void advance(double now) override {
    now_ = now;
    if (const bool is_open = pause_menu_ || help_.is_open();
        std::exchange(under_menu_, is_open) != is_open) {
      for (const auto& tool : tools_) tool->on_menu(is_open);
      if (!is_open) action_mapper_.restore_axes(session_->seat_controls().scheme, input_builder_);
    }
    session_->advance(now, input_builder_, [&] {
      for (const auto& tool : tools_) tool->on_tick(*session_);
    });
    for (const auto& tool : tools_) tool->on_advance(*session_, now);
    if (session_->replica().is_paused()) {
      context_.audio_output.play({});
    } else {
      context_.audio_output.play(session_->soundscape().listen(shown_by(session_->replica()), now));
    }
    receive_chat();
    if (session_->must_rejoin()) connect();
  }

  Scene build_scene(double now, double aspect) override {
    if (ImGui::IsAnyMouseDown() && !ImGui::GetIO().WantCaptureMouse) scene_builder_.rig().hold();
    Scene scene = scene_builder_.build_scene(*session_, input_builder_, now, aspect);
    session_->report_camera(scene_builder_.camera_is_free(*session_)
                                ? std::optional(scene.view.eye.origin)
                                : std::nullopt);
    session_->soundscape().on_camera(shown_by(session_->replica()), scene.view.eye,
                                     session_->followed_vehicle(), now);
    if (in_play()) {
      chat_.add_spoken_lines(scene_builder_.hud_frame(*session_), session_->effects().crew(), now);
      for (const auto& tool : tools_) tool->add_to(scene, *session_);
    }
    return scene;
  }

  void draw_ui() override {
    update_text_input();
    if (const std::optional<ui::Notice> notice = notice_of(*session_, options_)) {
      action_mapper_.cancel_capture();
      answer(ui::draw_notice(*notice));
      return;
    }
    announce_device_change();
    if (help_.is_open()) {
      help_.draw(session_->seat_controls().scheme);
      return;
    }
    if (pause_menu_) return pause_menu_->draw();
    for (const auto& tool : tools_) tool->draw(*session_, scene_builder_.view());
    draw_drive_hud(*session_, scene_builder_, now_ < announced_until_ ? announcement_ : "",
                   map_colors_);
    chat_.draw(now_, kKeyHintsHeight);
  }

  void report(ClientStatus& status) const override {
    constexpr std::array kPhases{"connecting", "loading", "playing", "ended"};
    const Replica& replica = session_->replica();
    status["screen"] = kPhases[static_cast<std::size_t>(replica.phase())];
    if (session_->ended()) status["error"] = replica.end_reason();
    if (!in_play()) return;
    status["level"] = session_->level()->name;
    if (const ShownVehicle* own = replica.find(replica.own_vehicle());
        own != nullptr && replica.seat())
      status["seat"] =
          describe_seat(ui::catalog(), replica.world()->params(own->state.model), *replica.seat());
    status["locked"] = fmt::format("{}", session_->is_locked());
    status["camera"] = scene_builder_.camera_is_free(*session_) ? "free" : "following";
    status["corrections"] = replica.correction().draw_only ? "drawn" : "applied";
    status["correction_mode"] =
        replica.correction().mode == CorrectionMode::kReplay ? "replay" : "direct";
    if (const auto& link = options_.connection.link)
      status["link_rtt_ms"] = fmt::format("{}", link->rtt_ms);
    status["chat"] = chat_.last_line();
    status["overlay"] = chat_.is_open() ? "chat" : help_.is_open() ? "help" : "";
    report_hud(session_->hud_values(), status);
    if (shows_pause_menu()) status["overlay"] = "pause";
    if (replica.is_paused()) status["paused_at_tick"] = std::to_string(replica.tick());
  }

  bool closed() const override { return closed_ || help_.wants_to_leave(); }
  bool playing() const override { return session_->level() != nullptr; }
  bool failed() const override { return session_->ended(); }
  bool chatting() const override { return chat_.is_open(); }
  bool shows_pause_menu() const override { return in_play() && pause_menu_ && !help_.is_open(); }

 private:
  bool in_play() const { return session_->replica().phase() == Phase::kPlaying; }

  void connect() {
    pause_menu_.reset();
    if (session_) {
      options_.replica.resume = session_->replica().resume_token();
      options_.replica.correction = session_->replica().correction();
    }
    session_.emplace(options_, connector_);
    scene_builder_ = SceneBuilder(scene_builder_.rig().kind(), options_.preferences);
    input_builder_ = {};
    input_builder_.set_aids_off(options_.aids_off);
  }

  void receive_chat() {
    Replica& replica = session_->replica();
    DriverCharacters& drivers = session_->effects().crew();
    const std::span<const PlayerView> players = replica.players();
    for (const ChatLine& line : replica.take_chat()) {
      log::info("{}: {}", line.from.empty() ? "the server" : "chat from " + line.from, line.text);
      chat_.add({line.from, line.notice ? reason_text(ui::catalog(), *line.notice) : line.text},
                now_);
      const auto speaker = std::ranges::find(players, line.from, &PlayerView::name);
      if (speaker != players.end()) drivers.start_speaking(speaker->vehicle, line.text.size());
    }
  }

  void answer(std::optional<ui::Answer> answer) {
    if (answer == ui::Answer::kLeave) closed_ = true;
    if (answer == ui::Answer::kRetry && session_->ended()) connect();
    if (answer == ui::Answer::kTrustKey && session_->changed_key()) {
      options_.accepted_key = session_->changed_key()->offered;
      connect();
    }
  }

  void handle_paused(const SDL_Event& event) {
    const std::optional<PauseMenu::Outcome> outcome = pause_menu_->handle(event);
    if (pause_menu_->take_help_request()) help_.toggle();
    input_builder_.set_aids_off(options_.aids_off);
    if (outcome == PauseMenu::Outcome::kLeave) closed_ = true;
    if (outcome) pause_menu_.reset();
  }

  // Returns whether the event was typing, in the chat or in a panel's field.
  bool handle_typing(const SDL_Event& event) {
    if (event.type == SDL_TEXTINPUT) chat_.type(event.text.text);
    if (event.type != SDL_KEYDOWN) return false;
    if (ImGui::GetIO().WantTextInput) return true;
    // Or Dear ImGui would open a field of whichever panel was last clicked.
    ui::ImGuiInput::forget_tab();
    if (!chat_.is_open()) return false;
    const SDL_Scancode key = event.key.keysym.scancode;
    const bool enter = key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER;
    if (key == SDL_SCANCODE_BACKSPACE) chat_.erase_last();
    if (enter || key == SDL_SCANCODE_ESCAPE) {
      const std::string line = chat_.submit();
      if (enter && !line.empty()) session_->replica().say(line);
      update_text_input();
    }
    return true;
  }

  // An input method swallows keys, so it is on only while there is something to write.
  void update_text_input() {
    const bool wanted = chat_.is_open() || ImGui::GetIO().WantTextInput ||
                        (pause_menu_ && pause_menu_->is_typing());
    if (wanted == (SDL_IsTextInputActive() == SDL_TRUE)) return;
    wanted ? SDL_StartTextInput() : SDL_StopTextInput();
  }

  void handle_mouse(const SDL_Event& event) {
    const std::optional<Vec2> drag = mouse_drag(event);
    if (drag && session_->seat_controls().aims &&
        scene_builder_.rig().kind() != CameraKind::kOrbit) {
      input_builder_.move_aim(*drag);
    } else {
      move_camera_by_mouse(event, scene_builder_.rig());
    }
  }

  void on_action(Action action) {
    Replica& replica = session_->replica();
    for (const auto& tool : tools_) tool->on_action(action, *session_);
    if (action == Action::kMute) context_.audio_output.toggle_mute();
    if (action == Action::kLeaveOrEnter) session_->leave_or_enter();
    if (action == Action::kNextSeat && replica.seat()) replica.next_seat();
    if (action == Action::kLock && replica.seat()) toggle_lock();
    if (action == Action::kCallVehicle) replica.call_vehicle();
    if (action == Action::kNextCamera) next_camera();
    if (action == Action::kWatchNext) watch_next();
    if (action == Action::kChat) open_chat();
    if (action == Action::kHelp) help_.toggle();
    if (action == Action::kFullscreen) context_.window.toggle_fullscreen();
    const bool closed_tuning = (action == Action::kQuit || action == Action::kToggleTuning) &&
                               options_.panels.erase(Panel::kTuning) > 0;
    if (closed_tuning) return;
    if (action == Action::kToggleTuning) options_.panels.insert(Panel::kTuning);
    if (action != Action::kQuit) return;
    if (help_.is_open()) return help_.toggle();
    input_builder_.release_all();
    pause_menu_.emplace(context_, *session_);
  }

  // If this player is not the driver, the server's refusal takes the announcement's place.
  void toggle_lock() {
    const bool was_locked = session_->is_locked();
    session_->replica().set_locked(!was_locked);
    announce(was_locked ? ui::tr("hud.hint.unlocked", ui::key_name(Action::kLock))
                        : ui::tr("hud.hint.locked", ui::key_name(Action::kLock)));
  }

  void announce(std::string text) {
    announcement_ = std::move(text);
    announced_until_ = now_ + kAnnouncementTime;
  }

  // Of one gamepad or wheel that has come or gone, if any has.
  void announce_device_change() {
    const std::map<int, Device>& devices = action_mapper_.devices().plugged_in();
    for (const auto& [id, name] : announced_devices_) {
      if (!devices.contains(id))
        return announce(ui::tr("hud.hint.unplugged", announced_devices_.extract(id).mapped()));
    }
    for (const auto& [id, device] : devices) {
      if (!announced_devices_.emplace(id, device.name).second) continue;
      if (device.wheel && action_mapper_.bindings().sources(Action::kForward, device.kind).empty())
        return announce(ui::tr("hud.hint.needs_pedals", device.name, ui::key_name(Action::kHelp)));
      return announce(ui::tr("hud.hint.plugged_in", device.name));
    }
  }

  void next_camera() {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"hud.camera.chase", "hud.camera.hood", "hud.camera.orbit"});
    CameraRig& rig = scene_builder_.rig();
    if (session_->seat_controls().scheme != ControlScheme::kFreeCamera)
      rig.next(session_->spectating());
    announce(ui::tr(scene_builder_.camera_is_free(*session_)
                        ? "hud.camera.free"
                        : kNames[static_cast<std::size_t>(rig.kind())]));
  }

  void watch_next() {
    if (scene_builder_.rig().flies()) next_camera();
    session_->watch_next();
  }

  void open_chat() {
    input_builder_.release_all();
    if (help_.is_open()) help_.toggle();
    chat_.open();
    update_text_input();
  }

  ScreenContext context_;
  ClientOptions& options_;
  ActionMapper& action_mapper_;
  Connector connector_;
  std::vector<std::unique_ptr<Tool>> tools_;
  std::optional<ClientSession> session_;
  SceneBuilder scene_builder_;
  ui::MapColors map_colors_;
  InputBuilder input_builder_;
  ui::ChatBox chat_;
  ui::HelpOverlay help_;
  std::optional<PauseMenu> pause_menu_;
  std::map<int, std::string> announced_devices_;
  std::string announcement_;
  double announced_until_ = 0;
  bool under_menu_ = false;
  bool closed_ = false;
  double now_ = 0;
};

}  // namespace

std::unique_ptr<Screen> make_drive_screen(const ScreenContext& context) {
  std::vector<std::unique_ptr<Tool>> tools;
  // First, so that its lines lie under the rest.
  tools.push_back(make_physics_view(context.options));
  tools.push_back(make_network_view(context.options));
  tools.push_back(make_tuning_panel(context.options));
  tools.push_back(make_feedback(context.options.preferences, context.action_mapper));
  tools.push_back(make_telemetry_sender(context.options.preferences));
  return make_drive_screen(context, connect_by_udp, std::move(tools));
}

std::unique_ptr<Screen> make_drive_screen(const ScreenContext& context, Connector connector,
                                          std::vector<std::unique_ptr<Tool>> tools) {
  return std::make_unique<DriveScreen>(context, std::move(connector), std::move(tools));
}

}  // namespace switchback::desktop
