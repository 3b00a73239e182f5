// Shows the network at work, and lets the user make it worse.
#include "client/desktop/scene/palette.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/session/client_session.h"
#include "client/desktop/tools/network/correction_trails.h"
#include "client/desktop/tools/network/graphs.h"
#include "client/desktop/tools/network/setting_widgets.h"
#include "client/desktop/tools/tool.h"
#include "client/desktop/ui/compact.h"
#include "client/desktop/ui/translation.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace network {
namespace {

constexpr float kWidth = 430;
constexpr float kButtonWidth = 78;

enum class Page : std::uint8_t { kLink, kCorrections, kThresholds };

// So that a link that was made worse is not forgotten, and then blamed on the server.
void draw_link_reminder(const LinkSpec& link) {
  if (link == LinkSpec{}) return;
  const std::string text =
      ui::tr("network.reminder", link.rtt_ms, link.jitter_ms, link.loss_percent);
  const ImVec2 size = ui::text_size(ui::Font::kSmall, text);
  ui::draw_panel({ui::kMargin, ui::kMargin}, {ui::kMargin + size.x + 24, ui::kMargin + 28});
  ui::draw_text(ui::Font::kSmall, {ui::kMargin + 12, ui::kMargin + 14}, 0, ui::kFaintColor, text);
}

class NetworkView final : public Tool {
 public:
  // The emulator lies beneath a connection from its start, so every one gets a perfect link.
  explicit NetworkView(ClientOptions& options)
      : next_link_(options.connection.link), open_(options.panels.contains(Panel::kNetwork)) {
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
    if (action == Action::kToggleNetwork) open_ = !open_;
  }

  void on_tick(ClientSession& session) override {
    Replica& replica = session.replica();
    replica.correction().ghosts = open_ ? overlays_.ghosts : GhostKind::kNone;
    history_.on_tick(replica, session.followed_vehicle());
    trails_.on_tick(replica);
  }

  void add_to(Scene& scene, const ClientSession& session,
              const VehicleVisuals& /*visuals*/) override {
    const bool drawn = session.replica().correction().draw_only;
    if (overlays_.trails && (open_ || drawn)) trails_.add_to(scene, session.replica());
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
    if (!open_ || page_ != Page::kLink) link->cut = false;
    if (open_) {
      draw_card(session.replica(), *link);
    } else {
      draw_link_reminder(*link);
    }
    if (*link != before && !link->cut) next_link_ = *link;
  }

 private:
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
    ui::compact::write(
        {ImGui::GetItemRectMin().x, y}, 0, ui::kAccent,
        ui::tr(
            "network.title",
            replays ? ui::tr("network.mode.replay") : ui::tr("network.mode.direct"),
            correction.draw_only ? ui::tr("network.mode.drawn") : ui::tr("network.mode.applied")));
    ImGui::SameLine();
    if (ui::compact::button(ui::tr("network.freeze"), kButtonWidth, frozen_.has_value())) {
      frozen_ = frozen_ ? std::nullopt : std::optional(history_);
    }
    ImGui::SameLine();
    if (ui::compact::button(ui::tr("network.resync"), kButtonWidth)) resync(replica);
  }

  std::optional<LinkSpec>& next_link_;  // for the next connection
  bool open_;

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
