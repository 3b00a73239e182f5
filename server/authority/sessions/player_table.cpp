#include "server/authority/sessions/player_table.h"

#include <fmt/core.h>

#include <span>

#include "common/core/assert.h"
#include "common/net/encryption/secrets.h"
#include "server/authority/player_names.h"

namespace switchback {
namespace {

// In the roster, AI drivers are numbered from here by their vehicles.
constexpr PlayerNumber kFirstAiNumber = 1U << 31;
// Changes to the roster go to everyone, so a crowd gets them in batches: a tick longer apart for
// each this many clients. A tick then sends no more messages than this, on average.
constexpr Tick kRosterMessagesPerTick = 64;

template <class Send>
void in_batches(std::span<const RosterEntry> entries, Send send_batch) {
  while (!entries.empty()) {
    const auto batch = entries.first(std::min(entries.size(), kMaxListSize));
    send_batch(Roster{{batch.begin(), batch.end()}});
    entries = entries.subspan(batch.size());
  }
}

}  // namespace

RosterEntry Player::roster_entry() const {
  const Presence presence = peer != kNoPeer ? Presence::kHere : Presence::kAway;
  return {number, presence, name, view_.vehicle, seat_, locks_vehicle()};
}

std::string Player::log_name() const { return fmt::format("player {}: {}", number, name); }

Player& PlayerTable::add(const std::string& name, const std::optional<PublicKey>& identity,
                         double now) {
  Player& player = players_.emplace(++last_number_);
  player.number = last_number_;
  player.name = unique_name(name, player.number);
  player.name_key = name_key(player.name);
  fill_with_random(player.token);
  player.identity = identity;
  player.active_at = player.last_chat_due = now;
  if (identity && departed_.contains(*identity)) player.limits = departed_.at(*identity);
  return player;
}

void PlayerTable::remove(const Player& player, double now) {
  SB_ASSERT(player.view().vehicle == kNoVehicle);
  if (player.identity) departed_[*player.identity] = player.limits;
  std::erase_if(departed_, [&](const auto& entry) {
    const PlayerRateLimits& limits = entry.second;
    return limits.chat.full(now) && limits.seats.full(now) && limits.tuning.full(now);
  });
  add_change({.player = player.number, .presence = Presence::kGone});
  players_.erase(player.number);
}

std::string PlayerTable::unique_name(const std::string& wanted, PlayerNumber number) const {
  std::string stem = visible_name(wanted);
  const auto is_namesake = [key = name_key(stem)](const auto& driver) {
    return name_key(driver.second.name) == key;
  };
  if (stem.empty() || has_ai_form(stem) || std::ranges::any_of(ai_drivers_, is_namesake))
    stem = fmt::format("Player {}", number);
  for (std::string name = stem;; ++number) {
    const auto has_it = [key = name_key(name)](const auto& entry) {
      return entry.second.name_key == key;
    };
    if (std::ranges::none_of(players_.entries(), has_it)) return name;
    const std::string suffix = fmt::format(" ({})", number);
    name = visible_name(plain_text(stem, kMaxNameSize - suffix.size()) + suffix);
  }
}

void PlayerTable::set_ai_driver(VehicleId vehicle, const std::string& name) {
  const PlayerNumber number = kFirstAiNumber + number_of(vehicle);
  if (!name.empty()) {
    ai_drivers_[vehicle] = {number, Presence::kAi, plain_text(name, kMaxNameSize), vehicle};
    add_change(ai_drivers_[vehicle]);
  } else if (ai_drivers_.erase(vehicle) > 0) {
    add_change({.player = number, .presence = Presence::kGone});
  }
}

std::vector<RosterEntry> PlayerTable::player_roster() const {
  std::vector<RosterEntry> entries;
  entries.reserve(players_.size() + ai_drivers_.size());
  for (const Player& player : all()) entries.push_back(player.roster_entry());
  return entries;
}

std::vector<RosterEntry> PlayerTable::roster() const {
  std::vector<RosterEntry> entries = player_roster();
  for (const auto& [vehicle, entry] : ai_drivers_) entries.push_back(entry);
  return entries;
}

void PlayerTable::send_roster(PeerId peer) {
  in_batches(roster(), [&](const Roster& batch) { replication_.send(peer, batch); });
}

void PlayerTable::send_roster_changes(Tick tick, std::size_t client_count) {
  if (tick < changes_due_ || changes_.empty()) return;
  changes_due_ = tick + 1 + static_cast<Tick>(client_count) / kRosterMessagesPerTick;
  in_batches(changes_, [&](const Roster& batch) { replication_.broadcast(batch); });
  changes_.clear();
}

}  // namespace switchback
