// Tells a host the addresses that friends join at, or why the router's port stayed closed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/text/catalog.h"
#include "common/net/port_mapping/status.h"
#include "common/platform/subnets.h"

namespace switchback::desktop {

std::string port_mapping_text(const Catalog& catalog, const PortMappingStatus& status);

class InvitationCard {
 public:
  explicit InvitationCard(std::uint16_t port) : port_(port), subnets_(local_subnets()) {}

  // Call it while the game is in sight. The card shows for a while at first, and after each change.
  void update(const std::optional<PortMappingStatus>& mapping, double now);
  // It also shows while it is wanted, and beside a menu.
  void draw(bool is_wanted, bool is_beside_menu) const;

 private:
  std::uint16_t port_;
  std::vector<Subnet> subnets_;
  std::optional<PortMappingStatus> mapping_;
  std::optional<double> changed_at_;
  bool is_fresh_ = false;
};

}  // namespace switchback::desktop
