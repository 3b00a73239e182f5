// Shows the network at work, and lets the user make it worse.
#include <array>
#include <cmath>

#include "client/desktop/scene/scene.h"
#include "client/desktop/session/client_session.h"
#include "client/desktop/tools/network/correction_trails.h"
#include "client/desktop/tools/network/strip_chart.h"
#include "client/desktop/tools/network/units.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/translation.h"
#include "client/visuals/palette.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace network {
namespace {

constexpr float kWidth = 430;
constexpr float kButtonWidth = 78;
constexpr float kNameWidth = 92;

enum class Page : std::uint8_t { kLink, kCorrections, kThresholds };

// What is drawn in the world.
struct Overlays {
  GhostKind ghosts = GhostKind::kPresent;
  bool trails = true;
};

// A value from outside the range, as `--link` may give, stands until the slider is moved.
bool slider(std::string_view name, double& value, const Axis& range, Unit unit, int columns) {
  auto share = static_cast<float>(range.share_of(value));
  if (!ui::compact::slider(name, with_unit(value, unit), share, ui::compact::column_width(columns)))
    return false;
  value = range.value_at(share);
  return true;
}

void integer_slider(std::string_view name, double& value, double max, Unit unit) {
  if (slider(name, value, {0, max}, unit, 1)) value = std::round(value);
}

// One of a row of buttons. The values count up from 0.
template <class Value>
void choice_row(std::string_view name, Value& value, std::initializer_list<std::string> choices) {
  ImGui::Dummy({kNameWidth, ImGui::GetFrameHeight()});
  const ImVec2 at = ImGui::GetItemRectMin();
  ui::compact::write({at.x, at.y + ImGui::GetFrameHeight() / 2}, 0, ui::kFaintColor, name);
  ImGui::SameLine();
  ImGui::PushID(&value);
  value = static_cast<Value>(ui::compact::segments(static_cast<std::size_t>(value), choices));
  ImGui::PopID();
}

void edit_link(LinkSpec& link) {
  integer_slider(ui::tr("network.link.round_trip"), link.rtt_ms, 600, kMilliseconds);
  integer_slider(ui::tr("network.link.jitter"), link.jitter_ms, 100, kMilliseconds);
  integer_slider(ui::tr("network.link.loss"), link.loss_percent, 50, kPercent);

  const auto presets = std::to_array<std::pair<std::string, LinkSpec>>(
      {{ui::tr("network.link.perfect"), {}},
       {ui::tr("network.link.good"), {.rtt_ms = 40, .jitter_ms = 4}},
       {ui::tr("network.link.poor"), {.rtt_ms = 150, .jitter_ms = 20, .loss_percent = 5}},
       {ui::tr("network.link.awful"), {.rtt_ms = 300, .jitter_ms = 50, .loss_percent = 15}}});
  const float width = ui::compact::column_width(presets.size() + 1);
  for (const auto& [name, preset] : presets) {
    if (ui::compact::button(name, width, link == preset)) link = preset;
    ImGui::SameLine();
  }
  ui::compact::button(ui::tr("network.link.cut"), width, link.cut);
  link.cut = ImGui::IsItemActive();
}

void edit_modes(CorrectionSettings& correction, Overlays& overlays) {
  choice_row(ui::tr("network.mode.method"), correction.mode,
             {ui::tr("network.mode.replay"), ui::tr("network.mode.direct")});
  choice_row(ui::tr("network.mode.corrections"), correction.draw_only,
             {ui::tr("network.mode.applied"), ui::tr("network.mode.drawn")});
  choice_row(ui::tr("network.mode.ghosts"), overlays.ghosts,
             {ui::tr("network.mode.off"), ui::tr("network.mode.present"),
              ui::tr("network.mode.received")});
  choice_row(ui::tr("network.mode.trails"), overlays.trails,
             {ui::tr("network.mode.off"), ui::tr("network.mode.on")});
}

void edit_thresholds(CorrectionSettings& correction) {
  struct Threshold {
    std::string name;
    double CorrectionSettings::* member;
    Unit unit;
    double low;
    double high;
  };
  using Settings = CorrectionSettings;
  // Row by row. The ranges keep the ignore band under the teleport band.
  const auto thresholds = std::to_array<Threshold>(
      {{ui::tr("network.ignore.distance"), &Settings::ignore_distance, kLength, 0.001, 0.25},
       {ui::tr("network.teleport.distance"), &Settings::teleport_distance, kLength, 0.25, 20},
       {ui::tr("network.ignore.angle"), &Settings::ignore_angle, kAngle, radians(0.1), radians(5)},
       {ui::tr("network.teleport.angle"), &Settings::teleport_angle, kAngle, radians(5), kPi},
       {ui::tr("network.ignore.speed"), &Settings::ignore_speed, kSpeed, 0.01, 3},
       {ui::tr("network.teleport.travel"), &Settings::teleport_travel_time, kTime, 0.01, 1},
       {ui::tr("network.ignore.spin"), &Settings::ignore_spin, kSpin, 0.005, 1},
       {ui::tr("network.blend_time"), &Settings::blend_time, kTime, 0.02, 1}});
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    const auto& [name, member, unit, low, high] = thresholds[i];
    if (i % 2 == 1) ImGui::SameLine();
    slider(name, correction.*member, {low, high, true}, unit, 2);
  }
  if (ui::compact::button(ui::tr("network.defaults"), ui::compact::column_width(1))) {
    for (const Threshold& each : thresholds) correction.*each.member = Settings{}.*each.member;
  }
}

// So that a link that was made worse is not forgotten, and then blamed on the server.
void draw_link_reminder(const LinkSpec& link) {
  if (link == LinkSpec{}) return;
  const std::string text =
      ui::tr("network.reminder", link.rtt_ms, link.jitter_ms, link.loss_percent);
  ui::draw_label(ui::Font::kSmall, {ui::kMargin + 12, ui::kMargin + 14}, 0, ui::kFaintColor, text,
                 {12, 14});
}

class NetworkView final : public Tool {
 public:
  // The emulator lies beneath a connection from its start, so every one gets a perfect link.
  explicit NetworkView(ClientOptions& options)
      : next_link_(options.connection.link), panels_(options.panels) {
    if (!next_link_) next_link_.emplace();
  }

  void on_action(Action action, ClientSession& session) override {
    CorrectionSettings& correction = session.replica().correction();
    if (action == Action::kToggleGhosts) correction.draw_only = !correction.draw_only;
    if (action == Action::kSwitchCorrection) {
      const bool direct = correction.mode == CorrectionMode::kReplay;
      correction.mode = direct ? CorrectionMode::kDirect : CorrectionMode::kReplay;
    }
    if (action == Action::kResync) resync(session.replica());
    if (action == Action::kToggleNetwork && panels_.erase(Panel::kNetwork) == 0)
      panels_.insert(Panel::kNetwork);
  }

  void on_tick(ClientSession& session) override {
    Replica& replica = session.replica();
    replica.correction().ghosts = is_open() ? overlays_.ghosts : GhostKind::kNone;
    history_.on_tick(replica, session.followed_vehicle());
    trails_.on_tick(replica);
  }

  void add_to(Scene& scene, const ClientSession& session) override {
    const bool drawn = session.replica().correction().draw_only;
    if (overlays_.trails && (is_open() || drawn)) trails_.add_to(scene, session.replica());
    // A ghost that agrees with its vehicle would only paint over it.
    if (!drawn && overlays_.ghosts == GhostKind::kPresent) {
      std::erase_if(scene.ghosts, [](const MeshInstance& instance) {
        return instance.tint == band_color(CorrectionBand::kIgnore);
      });
    }
  }

  void draw(ClientSession& session, const View& /*view*/) override {
    LinkSpec* link = session.link();
    if (link == nullptr) return;
    const LinkSpec before = *link;
    // A cut lasts only while its button is held.
    if (!is_open() || page_ != Page::kLink) link->cut = false;
    if (is_open()) {
      draw_card(session.replica(), *link);
    } else {
      draw_link_reminder(*link);
    }
    if (*link != before && !link->cut) next_link_ = *link;
  }

 private:
  bool is_open() const { return panels_.contains(Panel::kNetwork); }

  static void resync(Replica& replica) {
    replica.resync();
    log::info("every vehicle is put on the server's state");
  }

  void draw_card(Replica& replica, LinkSpec& link) {
    const ui::CompactStyle style;
    ui::begin_card("network", {ui::kMargin, ui::kMargin}, {0, 0}, kWidth);
    draw_title(replica);
    draw_graphs(frozen_ ? *frozen_ : history_);
    ImGui::Spacing();
    page_ = static_cast<Page>(
        ui::compact::segments(static_cast<std::size_t>(page_),
                              {ui::tr("network.page.link"), ui::tr("network.page.corrections"),
                               ui::tr("network.page.thresholds")}));
    ImGui::Spacing();
    if (page_ == Page::kLink) edit_link(link);
    if (page_ == Page::kCorrections) edit_modes(replica.correction(), overlays_);
    if (page_ == Page::kThresholds) edit_thresholds(replica.correction());
    ImGui::End();
  }

  void draw_title(Replica& replica) {
    const CorrectionSettings& correction = replica.correction();
    const float buttons = 2 * (kButtonWidth + ImGui::GetStyle().ItemSpacing.x);
    ImGui::Dummy({ui::compact::column_width(1) - buttons, ImGui::GetFrameHeight()});
    const float y = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2;
    const bool replays = correction.mode == CorrectionMode::kReplay;
    const std::string method = ui::tr(replays ? "network.mode.replay" : "network.mode.direct");
    const std::string use =
        ui::tr(correction.draw_only ? "network.mode.drawn" : "network.mode.applied");
    ui::compact::write({ImGui::GetItemRectMin().x, y}, 0, ui::kAccent,
                       ui::tr("network.title", method, use));
    ImGui::SameLine();
    if (ui::compact::button(ui::tr("network.freeze"), kButtonWidth, frozen_.has_value())) {
      frozen_ = frozen_ ? std::nullopt : std::optional(history_);
    }
    ImGui::SameLine();
    if (ui::compact::button(ui::tr("network.resync"), kButtonWidth)) resync(replica);
  }

  std::optional<LinkSpec>& next_link_;  // for the next connection
  std::set<Panel>& panels_;

  Page page_ = Page::kLink;
  Overlays overlays_;
  NetworkHistory history_;
  std::optional<NetworkHistory> frozen_;
  CorrectionTrails trails_;
};

}  // namespace
}  // namespace network

std::unique_ptr<Tool> make_network_view(ClientOptions& options) {
  return std::make_unique<network::NetworkView>(options);
}

}  // namespace switchback::desktop
