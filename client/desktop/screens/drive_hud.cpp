#include "client/desktop/screens/drive_hud.h"

#include <algorithm>

#include "client/desktop/hud/hud.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/text/catalog.h"
#include "client/desktop/text/server_text.h"
#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/translation.h"
#include "client/replica/connection/version_mismatch.h"

namespace switchback::desktop {
namespace {

using ui::key_name;
using ui::tr;

constexpr double kSilenceBeforeHint = 1;  // s without a snapshot
constexpr double kSightRange = 150;       // m along the barrel, where the sight is drawn

std::vector<KeyHint> key_hints_with_mode(const ClientSession& session, const HudValues& values) {
  using enum Action;
  if (session.waits_in_wreck()) return key_hints_of({ControlScheme::kSpectator});
  const SeatControls& seat = session.seat_controls();
  const hud::Controls controls = values.one<hud::Controls>().value_or(hud::Controls());
  std::vector<KeyHint> named;
  for (const hud::KeyLabel& key : controls.keys) {
    if (const std::optional<Action> action = action_named(key.action))
      named.push_back({{*action}, "", values.text(key.text)});
  }
  std::vector<KeyHint> hints = key_hints_of(seat, named);
  if (!seat.drives()) return hints;
  const auto add = [&](const std::vector<hud::Text>& names,
                       const std::vector<std::vector<Action>>& keys) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string text = values.text(names[i]);
      if (!text.empty()) hints.insert(hints.end() - 1, {keys[i], "", text});
    }
  };
  add(controls.buttons, {{kButton1}, {kButton2}, {kButton3}, {kButton4}});
  add(controls.axes, {{kModeLeft, kModeRight}, {kModeDown, kModeUp}});
  return hints;
}

// What a driver should know of the vehicle's condition, or else empty.
std::string condition_hint(const HudValues& values, const PosedVehicle& vehicle) {
  const VehicleState& state = vehicle.state;
  if (state.is_wrecked()) {
    const std::optional<hud::WreckHint> hint = values.one<hud::WreckHint>();
    if (!hint) return tr("hud.hint.wrecked", key_name(Action::kReset));
    return hint->text == hud::Text{} ? tr("hud.hint.out") : values.text(hint->text);
  }
  if (state.tow.tug != kNoVehicle) return tr("hud.hint.towed", key_name(Action::kRope));
  if (state.condition && state.condition->stunned > 0) return tr("hud.hint.stunned");
  if (state.condition && state.condition->grapplers > 0)
    return tr("hud.hint.held", key_name(Action::kLeft), key_name(Action::kRight));
  const bool is_on_a_wall =
      state.stunts && std::ranges::any_of(vehicle.telemetry.wheels, &WheelTelemetry::on_ground);
  if (!vehicle.telemetry.inverted || is_on_a_wall) return "";
  return tr("hud.hint.inverted", key_name(Action::kFlip), key_name(Action::kReset));
}

// The most urgent, or else empty.
std::string hint_for(const ClientSession& session, const HudFrame& frame,
                     const std::string& announcement) {
  const Replica& replica = session.replica();
  if (replica.silence() > kSilenceBeforeHint) return tr("hud.hint.silence", replica.silence());
  if (const auto refusal = session.refusal())
    return as_sentence(reason_text(ui::catalog(), *refusal));
  if (!announcement.empty()) return announcement;
  if (session.seat_controls().scheme == ControlScheme::kFreeCamera) {
    const ShownVehicle* near = session.vehicle_in_reach(frame.view.eye.origin);
    if (near == nullptr) return tr("hud.hint.fly_to_enter");
    return tr("hud.hint.enter", key_name(Action::kLeaveOrEnter),
              vehicle_title(ui::catalog(), frame.world.params(near->state.model).name));
  }
  if (session.followed_vehicle() == kNoVehicle) return tr("hud.hint.nobody");
  if (session.waits_in_wreck() && session.followed_vehicle() != replica.own_vehicle()) {
    const auto driver =
        std::ranges::find(frame.players, frame.values.followed, &PlayerView::vehicle);
    return driver == frame.players.end() ? ""
                                         : tr("hud.hint.watching", frame.values.name_of(*driver));
  }
  if (session.seat_controls().drives() && frame.followed() != nullptr) {
    if (std::string text = condition_hint(frame.values, *frame.followed()); !text.empty())
      return text;
  }
  return replica.correction().draw_only ? tr("hud.hint.ghosts", key_name(Action::kResync)) : "";
}

ui::Notice::Button leave_button(const ClientOptions& options) {
  return {ui::Answer::kLeave, options.menu ? tr("notice.back") : tr("notice.quit")};
}

ui::Notice end_notice(const ClientSession& session, const ClientOptions& options) {
  const bool played = session.level() != nullptr;
  ui::Notice notice{
      .title = played ? tr("notice.lost", options.server) : tr("notice.refused", options.server),
      .detail = as_sentence(reason_text(ui::catalog(), session.replica().coded_end_reason())),
      .buttons = {{ui::Answer::kRetry, played ? tr("notice.reconnect") : tr("notice.retry")},
                  leave_button(options)}};
  if (const OlderSide older = older_side(session.replica().coded_end_reason());
      older != OlderSide::kNeither) {
    notice.small_print = notice.detail;
    notice.detail =
        older == OlderSide::kServer ? tr("notice.server_is_older") : tr("notice.client_is_older");
  }
  if (const auto& change = session.changed_key()) {
    notice.detail = tr("notice.key_changed");
    notice.small_print = tr("notice.both_keys", to_hex(change->known), to_hex(change->offered));
    notice.buttons.push_back({ui::Answer::kTrustKey, tr("notice.trust")});
  }
  return notice;
}

}  // namespace

void draw_drive_hud(const ClientSession& session, const SceneBuilder& scene_builder,
                    const std::string& announcement, ui::MapColors& map_colors) {
  const HudFrame frame = scene_builder.hud_frame(session);
  ui::draw_name_tags(
      frame.view, ui::name_tags(frame, session.waits_in_wreck() ? frame.values.followed
                                                                : session.replica().own_vehicle()));
  ui::draw_key_hints(key_hints_with_mode(session, frame.values));
  ui::draw_minimap(frame, scene_builder.camera_is_free(session), map_colors);
  ui::draw_vehicle_instruments(frame, scene_builder.rig(), scene_builder.preferences().mph);
  if (const auto seat = session.replica().seat();
      seat && frame.followed() != nullptr && seat->vehicle == frame.values.followed) {
    const VehicleParams& params = frame.world.params(frame.followed()->state.model);
    ui::draw_seat_line(describe_seat(ui::catalog(), params, *seat));
    if (session.seat_controls().aims && params.turret) {
      const Frame barrel = barrel_in_world(params, *frame.followed()).frame();
      ui::draw_sight(frame.view, barrel.to_world(kForward * kSightRange));
    }
  }
  ui::draw_markers(frame);
  ui::draw_panels(frame);
  if (const std::string hint = hint_for(session, frame, announcement); !hint.empty())
    ui::draw_hint(hint);
}

std::optional<ui::Notice> notice_of(const ClientSession& session, const ClientOptions& options) {
  const double progress = session.replica().content_progress();
  switch (session.replica().phase()) {
    case Phase::kConnecting:
      return ui::Notice{.title = tr("notice.connecting"),
                        .detail = tr("notice.waiting_for", options.server),
                        .waiting = true,
                        .buttons = {leave_button(options)}};
    case Phase::kLoading:
      return ui::Notice{.title = tr("notice.loading"),
                        .detail = tr("notice.receiving", 100 * progress),
                        .progress = progress,
                        .buttons = {leave_button(options)}};
    case Phase::kEnded:
      return end_notice(session, options);
    case Phase::kPlaying:
      break;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
