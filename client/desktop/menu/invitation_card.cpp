#include "client/desktop/menu/invitation_card.h"

#include <imgui.h>

#include <algorithm>

#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/form_view.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {

constexpr double kInvitationTime = 25;  // s, which outlasts the wait for a router
constexpr float kInvitationWidth = 340;
constexpr std::size_t kMaxShownSubnets = 3;

std::string port_mapping_text(const Catalog& catalog, const PortMappingStatus& status) {
  return catalog("menu.mapping." + std::string(name_of(status.state)),
                 host_text(status.address.host), status.address.port);
}

void InvitationCard::update(const std::optional<PortMappingStatus>& mapping, double now) {
  if (!changed_at_ || mapping != mapping_) changed_at_ = now;
  mapping_ = mapping;
  is_fresh_ = now - *changed_at_ < kInvitationTime;
}

void InvitationCard::draw(bool is_wanted, bool is_beside_menu) const {
  using ui::Font;
  if (!is_fresh_ && !is_wanted && !is_beside_menu) return;
  ui::begin_card("invitation", {ui::kMargin + (is_beside_menu ? FormView::kWidth : 0), ui::kMargin},
                 {0, 0}, kInvitationWidth);
  ui::paragraph(ui::tr("menu.invitation.network"), ui::kFaintColor, Font::kSmall);
  for (std::size_t i = 0; i < std::min(subnets_.size(), kMaxShownSubnets); ++i)
    ui::paragraph(to_string(Address{subnets_[i].host, port_}), ui::kAccent);
  if (subnets_.empty()) ui::paragraph(ui::tr("menu.lan.no_network"));
  if (mapping_) {
    const bool is_open = mapping_->state == PortMappingStatus::State::kOpen;
    const bool has_failed = !is_open && mapping_->state != PortMappingStatus::State::kAsking;
    ui::paragraph(ui::tr(has_failed ? "menu.invitation.no_internet" : "menu.invitation.internet"),
                  has_failed ? ui::kAlarm : ui::kFaintColor, Font::kSmall);
    ui::paragraph(port_mapping_text(ui::catalog(), *mapping_),
                  is_open ? ui::kAccent : ui::kTextColor);
  }
  ImGui::Separator();
  ui::paragraph(ui::tr("menu.invitation.again", ui::key_name(Action::kChat)), ui::kFaintColor,
                Font::kSmall);
  ImGui::End();
}

}  // namespace switchback::desktop
