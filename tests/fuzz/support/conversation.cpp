#include "tests/fuzz/support/conversation.h"

#include <array>

#include "client/replica/content_cache.h"
#include "client/replica/replica.h"
#include "client/replica/tuning_client.h"
#include "server/authority/authority.h"
#include "tests/fuzz/support/fuzz_input.h"
#include "tests/fuzz/support/seed_content.h"

namespace switchback::fuzz {
namespace {

// The low two bits of a step are a channel, with a piece to follow, or else kTick.
constexpr std::uint8_t kTick = 3;
constexpr std::uint8_t kSecondPeer = 4;
constexpr std::uint8_t kReconnect = 8;  // with kTick
constexpr std::uint8_t kStall = 16;     // with kTick
// A replica's tape starts with these.
constexpr std::uint8_t kCached = 1;
constexpr std::uint8_t kDirect = 2;
constexpr std::uint8_t kSpectating = 4;

constexpr int kMostTicks = 40;
constexpr double kTickSeconds = 1.0 / kDefaultTickRate;
constexpr double kStallSeconds = 7;
constexpr std::string_view kToken = "0123456789abcdef";

const std::vector<OfferedVehicle>& offers() {
  static const std::vector kOffers{shipped_offer("sedan"), shipped_offer("trailer"),
                                   shipped_offer("tank")};
  return kOffers;
}

AuthoritySettings server_settings() {
  return {.max_players = 3, .admin_token = std::string(kToken)};
}

std::shared_ptr<ContentCache> full_cache() {
  static const ContentCache::Key kLevelKey = content_hash(pack_level(*yard()));
  static const auto kModels = [] {
    std::vector<std::pair<ContentCache::Key, std::shared_ptr<const VehicleParams>>> models;
    for (const OfferedVehicle& offer : offers()) {
      models.emplace_back(content_hash(pack_vehicle(offer.params)),
                          std::make_shared<const VehicleParams>(offer.params));
    }
    return models;
  }();
  auto cache = std::make_shared<ContentCache>();
  cache->add(kLevelKey, yard());
  for (const auto& [key, model] : kModels) cache->add(key, *model);
  return cache;
}

ReplicaSettings client_settings(std::uint8_t flags) {
  ReplicaSettings settings{.spectate = (flags & kSpectating) != 0};
  settings.paint = 3;
  if ((flags & kCached) != 0) settings.cache = full_cache();
  if ((flags & kDirect) != 0) settings.correction.mode = CorrectionMode::kDirect;
  return settings;
}

void advance(Replica& replica, double now) {
  while (replica.advance(now, {.throttle = 1, .steer = 0.25})) continue;
}

double seconds_of(std::uint8_t step) { return (step & kStall) != 0 ? kStallSeconds : kTickSeconds; }

void pass_on(FakeTransport& from, FakeTransport& to, std::vector<Sent>& log, Bytes& tape) {
  for (const Sent& sent : from.take_sent()) {
    to.deliver(PeerId{1}, sent.channel, sent.bytes);
    log.push_back(sent);
    tape.push_back(static_cast<std::uint8_t>(sent.channel));
    add_piece(tape, sent.bytes);
  }
  tape.push_back(kTick);
}

void use_every_feature(int tick, Replica& replica, Authority& authority) {
  if (tick == 8) {
    replica.say("hello");
    replica.tuning_client().show_token(std::string(kToken));
    replica.tuning_client().want_debug_draw(true);
    authority.schedule(SetSlopeLimit{VehicleId{1}, false});
  } else if (tick == 12) {
    VehicleParams heavier = offers()[0].params;
    heavier.body.mass_kg += 100;
    replica.tuning_client().tune(replica.own_vehicle(), heavier);
    replica.next_seat();
    replica.leave_seat();
  } else if (tick == 16) {
    replica.move_camera({0, 8, 2});
    replica.call_vehicle();
    replica.enter_nearest();
    replica.watch(VehicleId{1});
  } else if (tick == 18) {
    replica.change_vehicle(offers()[0].name);
    replica.restart();
  } else if (tick == 20) {
    replica.ask_for_pause(true);
  }
}

Conversation converse(std::uint8_t flags) {
  FakeTransport server(true);
  FakeTransport client(false);
  Authority authority(server, yard(), offers(), server_settings());
  Replica replica(client, client_settings(flags));
  server.connect();
  client.connect();
  Conversation made{.for_replica = {flags}};
  for (int tick = 0; tick < 22; ++tick) {
    const double now = tick * kTickSeconds;
    if ((flags & kDirect) == 0) use_every_feature(tick, replica, authority);
    advance(replica, now);
    pass_on(client, server, made.from_client, made.for_authority);
    authority.tick(now);
    pass_on(server, client, made.from_server, made.for_replica);
  }
  return made;
}

}  // namespace

bool talk_to_authority(ByteView bytes) {
  FakeTransport wire(true);
  Authority authority(wire, yard(), offers(), server_settings());
  std::array peers{wire.connect(), wire.connect()};
  FuzzInput tape(bytes);
  double now = 0;
  for (int ticks = 0; !tape.done() && ticks < kMostTicks;) {
    const std::uint8_t step = tape.byte();
    PeerId& peer = peers[(step & kSecondPeer) != 0 ? 1 : 0];
    if ((step & 3) != kTick) {
      wire.deliver(peer, static_cast<Channel>(step & 3), tape.piece(kMaxUnsplitSize));
      continue;
    }
    if ((step & kReconnect) != 0) {
      wire.hang_up(peer);
      peer = wire.connect();
    }
    authority.tick(now);
    now += seconds_of(step);
    ++ticks;
    for (const Sent& sent : wire.take_sent()) {
      require(sent.channel == Channel::kState || decode_server_message(sent.bytes).has_value(),
              "no client can make a server send what clients refuse");
    }
  }
  return authority.statistics().input_packets > 0 && authority.statistics().bad_messages == 0;
}

bool talk_to_replica(ByteView bytes) {
  FuzzInput tape(bytes);
  FakeTransport wire(false);
  Replica replica(wire, client_settings(tape.byte()));
  const PeerId server = wire.connect();
  double now = 0;
  advance(replica, now);
  for (int ticks = 0; !tape.done() && ticks < kMostTicks;) {
    const std::uint8_t step = tape.byte();
    if ((step & 3) != kTick) {
      wire.deliver(server, static_cast<Channel>(step & 3), tape.piece());
      continue;
    }
    now += seconds_of(step);
    ++ticks;
    advance(replica, now);
  }
  for (const ShownVehicle& shown : replica.vehicles()) replica.world()->inspect(shown.state);
  return replica.phase() == Phase::kPlaying && !replica.vehicles().empty();
}

const std::vector<Conversation>& valid_conversations() {
  static const std::vector kAll{converse(0), converse(kCached), converse(kCached | kDirect),
                                converse(kCached | kSpectating)};
  return kAll;
}

}  // namespace switchback::fuzz
