#include "common/net/query/a2s.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <concepts>

#include "common/net/transport.h"
#include "common/platform/log.h"

namespace switchback::a2s {
namespace {

constexpr std::uint32_t kUnsplit = 0xffffffff;
constexpr std::string_view kInfoPayload = "Source Engine Query";
constexpr std::uint8_t kSourceProtocol = 17;
constexpr std::size_t kMaxCount = 255;

// The byte that follows the header.
constexpr std::uint8_t kAskInfo = 'T';
constexpr std::uint8_t kAskPlayers = 'U';
constexpr std::uint8_t kChallenge = 'A';
constexpr std::uint8_t kInfo = 'I';
constexpr std::uint8_t kPlayers = 'D';

// The bits of the extra data flag, in the order of their fields.
constexpr std::uint8_t kHasPort = 0x80;
constexpr std::uint8_t kHasSteamId = 0x10;
constexpr std::uint8_t kHasRelay = 0x40;
constexpr std::uint8_t kHasKeywords = 0x20;

// Numbers are little-endian, and text ends with a zero.
template <std::unsigned_integral T>
void put_number(Bytes& bytes, T number) {
  for (std::size_t i = 0; i < sizeof number; ++i) {
    bytes.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
  }
}

void put_text(Bytes& bytes, std::string_view text) {
  append(bytes, bytes_of(text));
  bytes.push_back(0);
}

// Past the end it gives zeros and empty text, and is no longer `ok`.
class WireReader {
 public:
  explicit WireReader(ByteView bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }

  ByteView take(std::size_t size) {
    ok_ = ok_ && size <= rest_.size();
    const ByteView taken = rest_.first(ok_ ? size : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  std::uint8_t byte() { return number<std::uint8_t>(); }
  template <std::unsigned_integral T>
  T number() {
    const ByteView bytes = take(sizeof(T));
    T value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) value |= static_cast<T>(T{bytes[i]} << (8 * i));
    return value;
  }
  std::string text() {
    const ByteView bytes = take(std::ranges::find(rest_, 0) - rest_.begin());
    take(1);
    return {bytes.begin(), bytes.end()};
  }

 private:
  ByteView rest_;
  bool ok_ = true;
};

Bytes start(std::uint8_t type) {
  Bytes bytes;
  put_number(bytes, kUnsplit);
  bytes.push_back(type);
  return bytes;
}

std::string plain(std::string_view text) {
  std::string shown = printable(text);
  std::size_t size = std::min(shown.size(), kMaxStatusText);
  while ((static_cast<std::uint8_t>(shown[size]) & 0xc0) == 0x80) --size;  // inside a character
  shown.resize(size);
  return shown;
}

Bytes encode(const Challenge& challenge) {
  Bytes bytes = start(kChallenge);
  put_number(bytes, challenge.number);
  return bytes;
}

Bytes encode(const ServerInfo& info) {
  Bytes bytes = start(kInfo);
  bytes.push_back(kSourceProtocol);
  for (const std::string& text : {info.name, info.level, info.folder, info.game}) {
    put_text(bytes, plain(text));
  }
  put_number<std::uint16_t>(bytes, 0);  // no Steam application
  // Valve counts bots among the players, and browsers take them off again. Where a byte cannot hold
  // both, the bots give way.
  const std::size_t people = std::min(info.players, kMaxCount);
  const std::size_t bots = std::min(info.bots, kMaxCount - people);
  for (const std::size_t count : {people + bots, std::min(info.max_players, kMaxCount), bots}) {
    bytes.push_back(static_cast<std::uint8_t>(count));
  }
  // Dedicated, on Linux, and without Valve's anti-cheat.
  append(bytes, Bytes{'d', 'l', static_cast<std::uint8_t>(info.password), 0});
  put_text(bytes, plain(info.version));
  bytes.push_back(kHasKeywords);
  put_text(bytes, fmt::format("mode:{},people:{},bots:{},limit:{},protocol:{},physics:{}",
                              plain(info.mode), info.players, info.bots, info.max_players,
                              info.protocol, info.physics));
  return bytes;
}

Bytes encode(const Players& players) {
  Bytes bytes = start(kPlayers);
  const std::size_t count_at = bytes.size();
  bytes.push_back(0);
  // An entry has at least ten bytes, so the datagram is full before the count is.
  for (const ListedPlayer& player : players) {
    Bytes entry{bytes[count_at]};
    put_text(entry, plain(player.name));
    put_number(entry, static_cast<std::uint32_t>(player.score));
    put_number(entry, std::bit_cast<std::uint32_t>(player.seconds));
    if (bytes.size() + entry.size() > kMtu) break;
    append(bytes, entry);
    ++bytes[count_at];
  }
  return bytes;
}

void take_keywords(std::string_view keywords, ServerInfo& info) {
  while (!keywords.empty()) {
    const std::string_view word = keywords.substr(0, keywords.find(','));
    keywords.remove_prefix(std::min(word.size() + 1, keywords.size()));
    const std::string_view value = word.substr(word.find(':') + 1);
    const auto take_count = [&](std::size_t& count) {
      std::from_chars(value.begin(), value.end(), count);
    };
    if (word.starts_with("mode:")) info.mode = plain(value);
    if (word.starts_with("people:")) take_count(info.players);
    if (word.starts_with("bots:")) take_count(info.bots);
    if (word.starts_with("limit:")) take_count(info.max_players);
    if (word.starts_with("protocol:")) take_count(info.protocol);
    if (word.starts_with("physics:")) take_count(info.physics);
  }
}

ServerInfo read_info(WireReader& in) {
  ServerInfo info;
  in.take(1);  // the protocol
  for (std::string* text : {&info.name, &info.level, &info.folder, &info.game}) {
    *text = plain(in.text());
  }
  in.take(2);  // the Steam application
  const std::size_t everyone = in.byte();
  info.max_players = in.byte();
  info.bots = in.byte();
  info.players = everyone - std::min(everyone, info.bots);
  in.take(2);  // the kind of server, and its system
  info.password = in.byte() != 0;
  in.take(1);  // anti-cheat
  info.version = plain(in.text());

  const std::uint8_t extras = in.at_end() ? 0 : in.byte();
  if ((extras & kHasPort) != 0) in.take(2);
  if ((extras & kHasSteamId) != 0) in.take(8);
  if ((extras & kHasRelay) != 0) {
    in.take(2);
    in.text();
  }
  if ((extras & kHasKeywords) != 0) take_keywords(in.text(), info);
  return info;
}

Players read_players(WireReader& in) {
  Players players(in.byte());
  for (ListedPlayer& player : players) {
    in.take(1);  // the index
    player.name = plain(in.text());
    player.score = static_cast<std::int32_t>(in.number<std::uint32_t>());
    const auto seconds = std::bit_cast<float>(in.number<std::uint32_t>());
    player.seconds = std::isfinite(seconds) ? std::max(seconds, 0.0F) : 0;
  }
  return players;
}

}  // namespace

Bytes encode_request(const Request& request) {
  const bool for_info = request.kind == Request::Kind::kInfo;
  Bytes bytes = start(for_info ? kAskInfo : kAskPlayers);
  if (for_info) put_text(bytes, kInfoPayload);
  if (!for_info || request.challenge != kNoChallenge) put_number(bytes, request.challenge);
  return bytes;
}

std::optional<Request> decode_request(ByteView datagram) {
  WireReader in(datagram);
  if (in.number<std::uint32_t>() != kUnsplit) return std::nullopt;
  const std::uint8_t type = in.byte();
  const bool for_info = type == kAskInfo && in.text() == kInfoPayload;
  if (!for_info && type != kAskPlayers) return std::nullopt;
  Request request{.kind = for_info ? Request::Kind::kInfo : Request::Kind::kPlayers};
  if (!for_info || !in.at_end()) request.challenge = in.number<std::uint32_t>();
  // What follows is padding, which some tools add.
  return in.ok() ? std::optional(request) : std::nullopt;
}

Bytes encode_reply(const Reply& reply) {
  return std::visit([](const auto& each) { return encode(each); }, reply);
}

std::optional<Reply> decode_reply(ByteView datagram) {
  WireReader in(datagram);
  if (in.number<std::uint32_t>() != kUnsplit) return std::nullopt;
  const auto if_whole = [&](auto reply) {
    return in.ok() ? std::optional<Reply>(std::in_place, std::move(reply)) : std::nullopt;
  };
  switch (in.byte()) {
    case kChallenge:
      return if_whole(Challenge{in.number<std::uint32_t>()});
    case kInfo:
      return if_whole(read_info(in));
    case kPlayers:
      return if_whole(read_players(in));
    default:
      return std::nullopt;
  }
}

}  // namespace switchback::a2s
