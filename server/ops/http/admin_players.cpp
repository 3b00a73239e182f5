// The admin routes about players: who is here, who may not be, and their laps.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/core/assert.h"
#include "common/platform/log.h"
#include "server/ops/dedicated_server.h"
#include "server/ops/http/admin_api.h"

namespace switchback::admin {
namespace {

constexpr std::uint64_t kMaxBanSeconds = 100ULL * 365 * 24 * 3600;  // s
constexpr std::array<std::string_view, 3> kStateNames{"loading", "playing", "away"};
constexpr std::array<std::string_view, 2> kTargetNames{"key", "address"};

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
  Json json = describe(ban.target);
  json["name"] = ban.name;
  json["reason"] = ban.reason;
  json["created"] = utc_text(ban.created);
  json["expires"] = ban.expires ? Json(utc_text(*ban.expires)) : Json();
  return json;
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

std::vector<PlayerDetails> fetch_players(DedicatedServer& server) {
  return server.queue().fetch([&] { return server.authority().player_details(); });
}

PlayerDetails fetch_player(DedicatedServer& server, const RequestBody& body) {
  body.require("player");
  const std::uint64_t number = *body.count("player", std::numeric_limits<std::uint32_t>::max());
  const std::vector<PlayerDetails> players = fetch_players(server);
  const auto player = std::ranges::find(players, number, &PlayerDetails::number);
  if (player == players.end()) throw HttpError(404, fmt::format("there is no player {}", number));
  return *player;
}

// A host name is never looked up.
BanTarget named_target(const RequestBody& body) {
  SB_ASSERT(body.has("key") != body.has("address"));
  if (const auto text = body.text("key", kMaxBanText)) {
    if (const std::optional<PublicKey> key = parse_key(*text)) return *key;
    throw HttpError(400, "\"key\" must be 64 hexadecimal digits");
  }
  if (const auto host = parse_host(body.text("address", kMaxBanText).value())) return *host;
  throw HttpError(400, "\"address\" must be an IPv4 address with no port, such as 192.0.2.7");
}

}  // namespace

Json list_players(AdminApi& admin, const RequestBody& /*body*/) {
  return listed("players", fetch_players(admin.server()));
}

Json kick(AdminApi& admin, const RequestBody& body) {
  body.allow_only({"player", "reason"});
  const std::string reason = body.text("reason", kMaxBanText).value_or("");
  const Reason coded =
      reason.empty() ? Reason(ErrorCode::kKicked) : Reason(ErrorCode::kKickedFor, {reason});
  DedicatedServer& server = admin.server();
  const PlayerDetails player = fetch_player(server, body);
  server.queue().submit([&] { server.authority().kick(player.number, coded); });
  return {{"kicked", describe(player)}};
}

Json message(AdminApi& admin, const RequestBody& body) {
  body.allow_only({"text"});
  body.require("text");
  const std::string text = *body.text("text", kMaxChatSize);
  if (text.empty()) throw HttpError(400, "\"text\" is empty");
  DedicatedServer& server = admin.server();
  const PlayerCounts present = server.queue().fetch([&] {
    server.authority().announce(text);
    return server.authority().player_counts();
  });
  return {{"recipients", present.playing + present.loading}};
}

Json ban(AdminApi& admin, const RequestBody& body) {
  body.allow_only({"player", "by", "key", "address", "reason", "seconds"});
  if (std::ranges::count(std::array{body.has("player"), body.has("key"), body.has("address")},
                         true) != 1) {
    throw HttpError(400, R"(give one of "player", "key" and "address")");
  }
  const std::optional<std::size_t> by = body.choice("by", kTargetNames);
  if (by && !body.has("player")) throw HttpError(400, R"("by" goes with "player")");
  Ban ban{.reason = body.text("reason", kMaxBanText).value_or(""), .created = unix_time()};
  if (const auto seconds = body.count("seconds", kMaxBanSeconds)) {
    ban.expires = ban.created + static_cast<UnixTime>(*seconds);
  }
  DedicatedServer& server = admin.server();
  if (body.has("player")) {
    const PlayerDetails player = fetch_player(server, body);
    ban.name = player.name;
    ban.target = by.value_or(0) == 0 ? BanTarget(player.key.value()) : BanTarget(player.host);
  } else {
    ban.target = named_target(body);
  }
  if (const auto* host = std::get_if<std::uint32_t>(&ban.target);
      host != nullptr && server.options().behind_proxy &&
      (Address{*host}.is_private() || Address{*host}.is_loopback())) {
    throw HttpError(422, fmt::format("behind a proxy, {} may be every player. Ban the player's "
                                     "key, or start the server with --no-behind-proxy",
                                     host_text(*host)));
  }
  server.store().add_ban(ban);
  try {
    server.queue().submit([&] { server.enforce_bans(); });
  } catch (const TickUnavailable& error) {
    log::warning("the ban is stored, and holds from the next tick: {}", error.what());
  }
  return {{"banned", describe(ban)}, {"survives_restart", true}};
}

Json unban(AdminApi& admin, const RequestBody& body) {
  body.allow_only({"key", "address"});
  if (body.has("key") == body.has("address")) {
    throw HttpError(400, R"(give one of "key" and "address")");
  }
  const BanTarget target = named_target(body);
  if (!admin.server().store().remove_ban(target)) throw HttpError(404, "there is no such ban");
  return {{"unbanned", describe(target)}};
}

Json list_bans(AdminApi& admin, const RequestBody& /*body*/) {
  return listed("bans", admin.server().store().bans());
}

Json list_laps(AdminApi& admin, const RequestBody& /*body*/) {
  return listed("laps", admin.server().store().best_laps());
}

}  // namespace switchback::admin
