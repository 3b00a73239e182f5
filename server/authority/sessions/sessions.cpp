#include "server/authority/sessions/sessions.h"

#include <algorithm>
#include <optional>
#include <variant>

#include "common/core/log.h"
#include "proto/values/value_coding.h"

namespace switchback {
namespace {

// Everyone is told of each change of seat.
constexpr RateLimit kSeatLimit{4, 8};
constexpr double kDebugDrawInterval = 0.08;  // s

}  // namespace

Sessions::Sessions(Transport& transport, const AuthoritySettings& settings,
                   AuthorityStatistics& statistics, Simulation& simulation,
                   Replication& replication)
    : transport_(transport),
      settings_(settings),
      statistics_(statistics),
      simulation_(simulation),
      replication_(replication),
      players_(replication),
      seating_(simulation, replication, players_),
      connections_(transport, settings, statistics, simulation, replication, players_, seating_),
      tuning_(simulation, replication, settings.admin_token) {
  round_trips_.reserve(settings.max_players);
}

void Sessions::receive(double now) {
  now_ = now;
  round_trips_.clear();
  player_messages_.clear();
  connections_.begin_tick(now);
  send_due_chat();
  for (const TransportEvent& event : transport_.poll(now)) {
    if (event.type == TransportEvent::Type::kConnected) connections_.on_connected(event.peer);
    if (event.type == TransportEvent::Type::kMessage) receive_message(event);
    if (event.type == TransportEvent::Type::kDisconnected) connections_.on_disconnected(event.peer);
  }
  connections_.expire();
}

void Sessions::receive_message(const TransportEvent& event) {
  PlayerConnection* from = connections_.find(event.peer);
  if (from == nullptr) {
    if (event.channel == Channel::kMessages) connections_.on_hello(event.peer, event.message);
  } else if (event.channel == Channel::kState) {
    receive_inputs(*from, event.message);
  } else if (const auto message = decode_client_message(event.message)) {
    std::visit([&](const auto& each) { this->handle(*from, each); }, *message);
  } else {
    connections_.dismiss_for_bad_message(event.peer);
  }
}

void Sessions::receive_inputs(PlayerConnection& from, ByteView bytes) {
  const PeerId peer = from.player.peer;
  const Tick next = simulation_.next_tick();
  const auto packet = read_input_packet(bytes, next, replication_.next_sequence(peer));
  if (!packet) {
    ++statistics_.bad_messages;
    return;
  }
  ++statistics_.input_packets;
  if (!from.playing && !connections_.start_playing(from)) return;
  from.last_heard = now_;
  from.inputs.receive(*packet, next);
  if (const auto seconds = replication_.acknowledge(peer, packet->acks, now_))
    round_trips_.push_back(*seconds);
}

void Sessions::apply_inputs() {
  const Tick next = simulation_.next_tick();
  for (PlayerConnection& each : connections_.all()) {
    each.input = each.inputs.take(next);
    if (each.inputs.has_missed(next)) ++statistics_.missed_inputs;
    if (!each.input) continue;
    each.input = without(*each.input, settings_.forbidden_aids);
    if (std::exchange(each.last_input, *each.input) != *each.input) each.player.active_at = now_;
  }
  for (const VehicleId id : seating_.occupied_vehicles()) {
    const VehicleState& vehicle = *simulation_.world().find(id);
    const auto input_of = [&](SeatRole role) -> std::optional<Input> {
      const Player* player = seating_.occupant(vehicle, role);
      const PlayerConnection* seated = player ? connections_.find(player->peer) : nullptr;
      // A vehicle stays parked until its new driver's first input.
      if (seated == nullptr || (role == SeatRole::kDriver && !seated->inputs.has_begun()))
        return std::nullopt;
      return seated->input ? *seated->input : released(vehicle.controls);
    };
    simulation_.set_seat_inputs(vehicle, input_of(SeatRole::kDriver), input_of(SeatRole::kGunner));
  }
}

void Sessions::queue_snapshots() {
  for (PlayerConnection& each : connections_.all()) {
    const Player& player = each.player;
    if (!replication_.send_changes(player.peer, player.view())) continue;
    replication_.queue_snapshot(player.peer, player.view(), seating_.assignment(player),
                                each.inputs.take_timing());
  }
}

void Sessions::answer_sketches(const std::function<Sketch(const Vec3& eye)>& draw) {
  for (PlayerConnection& each : connections_.all()) {
    if (!each.wants_debug_draw || now_ < each.debug_draw_due) continue;
    each.wants_debug_draw = false;
    each.debug_draw_due = now_ + kDebugDrawInterval;
    const Viewpoint& view = each.player.view();
    const VehicleState* near = simulation_.world().find(view.subject());
    const Vec3 eye = view.camera.value_or(near != nullptr ? near->body.position : Vec3());
    // Not out of its snapshots' budget, or looking would change what it looks at.
    transport_.send(each.player.peer, Channel::kMessages, encode_message(ServerMessage(draw(eye))));
  }
}

void Sessions::handle(PlayerConnection& from, const Hello& /*hello*/) {
  connections_.dismiss_for_bad_message(from.player.peer);
}

void Sessions::handle(PlayerConnection& from, const Fetch& fetch) {
  from.last_heard = now_;
  if (from.playing || !replication_.content().request(from.player.peer, fetch))
    connections_.dismiss_for_bad_message(from.player.peer);
}

void Sessions::handle(PlayerConnection& from, const Say& say) {
  Player& player = from.player;
  player.active_at = now_;
  if (say.text.empty() || !player.limits.chat.take(kChatLimit, now_)) return;
  player.last_chat_due += 1 / kChatLimit.per_second;
  waiting_chat_.emplace(std::max(player.last_chat_due, now_),
                        std::pair(player.number, plain_text(say.text, kMaxChatSize)));
  send_due_chat();
}

// Anyone can make a new key, and honest players may share an address. So neither says who has
// spoken before, and a player's nth line waits until it has been here for n intervals. Joining anew
// then gains nothing.
void Sessions::send_due_chat() {
  while (!waiting_chat_.empty() && waiting_chat_.begin()->first <= now_) {
    const auto line = waiting_chat_.extract(waiting_chat_.begin());
    const auto& [number, text] = line.mapped();
    const Player* player = players_.find(number);
    if (player == nullptr) continue;
    log::info("{} says: {}", player->log_name(), text);
    replication_.broadcast(Chat{player->name, text});
    player_messages_.push_back({number, true, text});
  }
}

void Sessions::handle(PlayerConnection& from, const Watch& watch) {
  if (Seating::watch(from.player, watch.vehicle)) from.player.active_at = now_;
}

void Sessions::handle(PlayerConnection& from, const Goodbye& /*goodbye*/) {
  connections_.remove(from.player);
}

void Sessions::handle(PlayerConnection& from, const MoveCamera& move) {
  if (Seating::move_camera(from.player, move.to)) from.player.active_at = now_;
}

void Sessions::handle(PlayerConnection& from, const ChangeSeat& change) {
  Player& player = from.player;
  player.active_at = now_;
  const bool locks = change.action == SeatAction::kLock;
  const bool moves = !locks && change.action != SeatAction::kUnlock;
  if (!player.limits.seats.take(kSeatLimit, now_)) {
    replication_.send(player.peer, Refusal{ErrorCode::kSeatRateLimit});
  } else if (const auto reason = moves ? seating_.change_seat(player, change.action, now_)
                                       : seating_.set_locked(player, locks)) {
    replication_.send(player.peer, Refusal{*reason});
  } else {
    if (moves) from.inputs.restart(replication_.next_sequence(player.peer));
    players_.mark_changed(player);
  }
}

void Sessions::handle(PlayerConnection& from, const CallVehicle& /*call*/) {
  Player& player = from.player;
  player.active_at = now_;
  if (!player.limits.seats.take(kSeatLimit, now_)) {
    replication_.send(player.peer, Refusal{ErrorCode::kCallRateLimit});
  } else if (const auto reason = seating_.call_vehicle(player)) {
    replication_.send(player.peer, Refusal{*reason});
  }
}

void Sessions::handle(PlayerConnection& from, const ShowToken& shown) {
  if (!tuning_.receive(from.player, from.tuning, shown))
    connections_.dismiss_for_bad_message(from.player.peer);
}

void Sessions::handle(PlayerConnection& from, const Tune& tune) {
  if (!tuning_.receive(from.player, from.tuning, tune, now_))
    connections_.dismiss_for_bad_message(from.player.peer);
}

void Sessions::handle(PlayerConnection& from, const AskSketch& /*ask*/) {
  from.wants_debug_draw = true;
}

void Sessions::handle(PlayerConnection& from, const AskVehicleFile& ask) {
  tuning_.receive(from.player, from.tuning, ask);
}

void Sessions::handle(PlayerConnection& from, const ModeMessage& message) {
  std::optional<Value> value = decode_value(message.value);
  if (!value) return connections_.dismiss_for_bad_message(from.player.peer);
  if (from.player.limits.chat.take(kChatLimit, now_))
    player_messages_.push_back({from.player.number, false, std::move(*value)});
}

}  // namespace switchback
