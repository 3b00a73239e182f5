// The vehicles that a server has for its players and its level, by name.
#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <string>

#include "common/core/ids.h"
#include "server/authority/settings.h"

namespace switchback {

struct Offer {
  std::string name;
  ModelId current{};
  ModelId newest{};  // differs while a reload waits for its tick
  Availability availability = Availability::kListed;
  std::string path;

  bool is_listed() const { return availability == Availability::kListed; }
};

// The one that a player asks for, or null. An empty name is the default.
inline const Offer* find_player_offer(std::span<const Offer> offers, const std::string& name) {
  const auto offer = std::ranges::find_if(offers, [&](const Offer& each) {
    return name.empty() || (each.name == name && each.availability != Availability::kParkedOnly);
  });
  return offer != offers.end() ? &*offer : nullptr;
}

// The one that the level names, or null.
inline const Offer* find_level_offer(std::span<const Offer> offers, const std::string& name) {
  const auto last_first = offers | std::views::reverse;
  const auto offer = std::ranges::find(last_first, name, &Offer::name);
  return offer != last_first.end() ? &*offer : nullptr;
}

}  // namespace switchback
