// The status query, as a server answers it and as a client reads the answer.
#include "common/net/datagram.h"
#include "common/net/query/a2s.h"
#include "common/net/query/status_responder.h"
#include "common/platform/log.h"
#include "tests/fuzz/support/fuzz_input.h"
#include "tests/fuzz/support/target.h"

namespace switchback::fuzz {
namespace {

ServerStatus sound_status() {
  return {{.name = "Café",
           .level = "valley",
           .mode = "race",
           .version = "1.0",
           .players = 1,
           .bots = 1,
           .max_players = 64},
          {{"Player", 3, 12.5}, {"AI", 0, 1}}};
}

bool run_request(ByteView query) {
  constexpr Address kAsker{kLoopback, 1};
  StatusResponder responder(sound_status);
  const Bytes first = responder.answer(kAsker, query, 0);
  std::optional<a2s::Request> request = a2s::decode_request(query);
  require(request.has_value() != first.empty(), "just the requests that decode are answered");
  if (!request) return false;
  require(a2s::decode_request(a2s::encode_request(*request)) == request,
          "a request survives a round trip");
  require(first.size() <= query.size(), "a stranger gets no more than it sent");
  request->challenge = std::get<a2s::Challenge>(a2s::decode_reply(first).value()).number;
  const auto second = a2s::decode_reply(responder.answer(kAsker, a2s::encode_request(*request), 0));
  require(second && !std::holds_alternative<a2s::Challenge>(*second), "a challenge is honored");
  return true;
}

Seeds request_seeds() {
  return {a2s::encode_request({}), a2s::encode_request({a2s::Request::Kind::kInfo, 7}),
          a2s::encode_request({a2s::Request::Kind::kPlayers})};
}

void require_plain(const std::string& text) {
  require(text.size() <= kMaxStatusText && text == printable(text), "text is short and printable");
}

bool run_reply(ByteView datagram) {
  const std::optional<a2s::Reply> reply = a2s::decode_reply(datagram);
  if (!reply) return false;
  if (const auto* info = std::get_if<ServerInfo>(&*reply)) {
    for (const std::string& text :
         {info->name, info->level, info->mode, info->folder, info->game, info->version}) {
      require_plain(text);
    }
    require(a2s::decode_reply(a2s::encode_reply(*reply)) == reply, "info survives a round trip");
  } else if (const auto* players = std::get_if<a2s::Players>(&*reply)) {
    for (const ListedPlayer& player : *players) require_plain(player.name);
  }
  return true;
}

Seeds reply_seeds() {
  return {a2s::encode_reply(a2s::Challenge{7}), a2s::encode_reply(sound_status().info),
          a2s::encode_reply(sound_status().players)};
}

// Names come from players, and no name may spoil the reply for everyone.
bool run_names(ByteView bytes) {
  a2s::Players players;
  for (FuzzInput tape(bytes); !tape.done();)
    players.push_back({std::string(text_of(tape.piece()))});
  const Bytes datagram = a2s::encode_reply(std::move(players));
  require(datagram.size() <= kMtu && run_reply(datagram), "a reply fits a datagram, and decodes");
  return true;
}

Seeds name_seeds() {
  Bytes tape;
  for (int i = 0; i < 20; ++i)
    add_piece(tape, bytes_of("山路 \x1b[2J\n山路山路山路山路山路山路山路山路山路"));
  return {tape};
}

}  // namespace

Target status_target() {
  return {"status",
          {{'q', run_request, request_seeds},
           {'r', run_reply, reply_seeds},
           {'n', run_names, name_seeds}}};
}

}  // namespace switchback::fuzz
