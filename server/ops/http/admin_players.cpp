// The admin routes about players: who is here, who may not be, and their laps.
#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/core/log.h"
#include "server/ops/banning.h"
#include "server/ops/http/admin_routes.h"
#include "server/ops/run.h"

namespace switchback::admin {
namespace {

constexpr std::uint64_t kLongestBan = 100ULL * 365 * 24 * 3600;  // s
constexpr std::array<std::string_view, 3> kStateNames{"loading", "playing", "away"};
constexpr std::array<std::string_view, 2> kTargetNames{"key", "address"};

std::string host_text(std::uint32_t host) {
  const std::string address = to_string(Address{host});
  return address.substr(0, address.find(':'));
}

Json key_or_null(const std::optional<PublicKey>& key) { return key ? Json(to_hex(*key)) : Json(); }

Json describe(const PlayerDetails& player) {
  return {{"player", player.number},
          {"name", player.name},
          {"state", kStateNames.at(number_of(player.state))},
          {"spectator", player.spectator},
          {"key", key_or_null(player.key)},
          {"address", host_text(player.host)},
          {"vehicle", player.vehicle != kNoVehicle ? Json(number_of(player.vehicle)) : Json()},
          {"rtt_ms", player.round_trip ? Json(std::lround(*player.round_trip * 1000)) : Json()}};
}

Json describe(const BanTarget& target) {
  if (const auto* key = std::get_if<PublicKey>(&target)) return {{"key", to_hex(*key)}};
  return {{"address", host_text(std::get<std::uint32_t>(target))}};
}

Json describe(const Ban& ban) {
  Json fields = describe(ban.target);
  fields["name"] = ban.name;
  fields["reason"] = ban.reason;
  fields["created"] = utc_text(ban.created);
  fields["expires"] = ban.expires ? Json(utc_text(*ban.expires)) : Json();
  return fields;
}

Json describe(const BestLap& lap) {
  return {{"level", lap.level_name},
          {"vehicle", lap.vehicle_name},
          {"time_s", static_cast<double>(lap.milliseconds) / 1000},
          {"name", lap.player_name},
          {"key", key_or_null(lap.player_key)},
          {"driven", utc_text(lap.driven)},
          {"level_hash", to_hex(lap.level)},
          {"vehicle_hash", to_hex(lap.vehicle)}};
}

template <class Item>
Json listed(const char* name, const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return {{name, std::move(list)}};
}

std::vector<PlayerDetails> fetch_players(Run& run) {
  std::vector<PlayerDetails> players;
  run.queue().submit([&] { players = run.authority().player_details(); });
  return players;
}

PlayerDetails fetch_player(Run& run, const Fields& fields) {
  fields.require("player");
  const std::uint64_t number = *fields.count("player", std::numeric_limits<std::uint32_t>::max());
  const std::vector<PlayerDetails> players = fetch_players(run);
  const auto player = std::ranges::find(players, number, &PlayerDetails::number);
  if (player == players.end()) throw HttpError(404, fmt::format("there is no player {}", number));
  return *player;
}

// The fields have a key or an address. A name is never looked up.
BanTarget named_target(const Fields& fields) {
  if (const auto text = fields.text("key", kMaxBanText)) {
    if (const std::optional<PublicKey> key = parse_key(*text)) return *key;
    throw HttpError(400, "\"key\" must be 64 hexadecimal digits");
  }
  in_addr address{};
  if (inet_pton(AF_INET, fields.text("address", kMaxBanText).value().c_str(), &address) != 1) {
    throw HttpError(400, "\"address\" must be an IPv4 address with no port, such as 192.0.2.7");
  }
  return ntohl(address.s_addr);
}

}  // namespace

Json list_players(Admin& admin, const Fields& /*fields*/) {
  return listed("players", fetch_players(admin.run()));
}

Json kick(Admin& admin, const Fields& fields) {
  fields.allow_only({"player", "reason"});
  const std::string reason = fields.text("reason", kMaxBanText).value_or("");
  const std::string words = reason.empty() ? "you were kicked from the server"
                                           : "you were kicked from the server: " + reason;
  Run& run = admin.run();
  const PlayerDetails player = fetch_player(run, fields);
  run.queue().submit([&] { run.authority().kick(player.number, words); });
  return {{"kicked", describe(player)}};
}

Json message(Admin& admin, const Fields& fields) {
  fields.allow_only({"text"});
  fields.require("text");
  const std::string text = *fields.text("text", kMaxChatSize);
  if (text.empty()) throw HttpError(400, "\"text\" is empty");
  Run& run = admin.run();
  Attendance present;
  run.queue().submit([&] {
    run.authority().announce(text);
    present = run.authority().attendance();
  });
  return {{"recipients", present.playing + present.loading}};
}

Json ban(Admin& admin, const Fields& fields) {
  fields.allow_only({"player", "by", "key", "address", "reason", "seconds"});
  if (std::ranges::count(std::array{fields.has("player"), fields.has("key"), fields.has("address")},
                         true) != 1) {
    throw HttpError(400, R"(give one of "player", "key" and "address")");
  }
  const std::optional<std::size_t> by = fields.choice("by", kTargetNames);
  if (by && !fields.has("player")) throw HttpError(400, R"("by" goes with "player")");
  Ban ban{.reason = fields.text("reason", kMaxBanText).value_or(""), .created = unix_time()};
  if (const auto seconds = fields.count("seconds", kLongestBan)) {
    ban.expires = ban.created + static_cast<UnixTime>(*seconds);
  }
  Run& run = admin.run();
  if (fields.has("player")) {
    const PlayerDetails player = fetch_player(run, fields);
    ban.name = player.name;
    ban.target = by.value_or(0) == 0 ? BanTarget(player.key.value()) : BanTarget(player.host);
  } else {
    ban.target = named_target(fields);
  }
  if (const auto* host = std::get_if<std::uint32_t>(&ban.target);
      host != nullptr && run.options().behind_proxy &&
      (Address{*host}.is_private() || Address{*host}.is_loopback())) {
    throw HttpError(422, fmt::format("behind a proxy, {} may be every player. Ban the player's "
                                     "key, or start the server with --no-behind-proxy",
                                     host_text(*host)));
  }
  run.store().add_ban(ban);
  try {
    run.queue().submit([&] { run.enforce_bans(); });
  } catch (const NotTicking& error) {
    log::warning("the ban is stored, and holds from the next tick: {}", error.what());
  }
  return {{"banned", describe(ban)}, {"survives_restart", true}};
}

Json unban(Admin& admin, const Fields& fields) {
  fields.allow_only({"key", "address"});
  if (fields.has("key") == fields.has("address")) {
    throw HttpError(400, R"(give one of "key" and "address")");
  }
  const BanTarget target = named_target(fields);
  if (!admin.run().store().remove_ban(target)) throw HttpError(404, "there is no such ban");
  return {{"unbanned", describe(target)}};
}

Json list_bans(Admin& admin, const Fields& /*fields*/) {
  return listed("bans", admin.run().store().bans());
}

Json list_laps(Admin& admin, const Fields& /*fields*/) {
  return listed("laps", admin.run().store().best_laps());
}

}  // namespace switchback::admin
