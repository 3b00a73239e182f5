#include "server/authority/sessions/sessions.h"

#include <algorithm>
#include <variant>

#include "common/core/assert.h"
#include "common/core/prefetch.h"
#include "common/platform/log.h"
#include "proto/values/value_coding.h"

namespace switchback {

// Everyone is told of each change of seat.
constexpr RateLimit kSeatLimit{4, 8};
constexpr double kDebugDrawInterval = 0.08;  // s
constexpr Tick kUsualSlack = 4;              // ticks by which an input is early, on a fair link

void Sessions::receive(double now) {
  if (paused_) paused_time_ += now - now_;
  now_ = now;
  restart_requests_.clear();
  vehicle_changed_ = false;
  round_trips_.clear();
  player_messages_.clear();
  connections_.begin_tick(now);
  send_due_chat();
  for_each_prefetching(
      transport_.poll(now),
      [&](const TransportEvent& event) {
        prefetch_object(connections_.find(event.peer));
        replication_.prefetch_client(event.peer);
      },
      [&](const TransportEvent& event) {
        if (const PlayerConnection* from = connections_.find(event.peer)) {
          from->inputs.prefetch(simulation_.next_tick(), simulation_.next_tick() + kUsualSlack);
          prefetch_object(&from->player.peer);
        }
      },
      [&](const TransportEvent& event) { on_event(event); });
  connections_.expire();
  update_pause();
}

void Sessions::on_event(const TransportEvent& event) {
  if (event.type == TransportEvent::Type::kConnected) connections_.on_connected(event.peer);
  if (event.type == TransportEvent::Type::kMessage) receive_message(event);
  if (event.type == TransportEvent::Type::kDisconnected) connections_.on_disconnected(event.peer);
}

std::optional<Reason> Sessions::check_sole_player() const {
  if (settings_.forbids_pause) return ErrorCode::kRestartForbidden;
  if (players_.size() > 1) return ErrorCode::kOthersArePlaying;
  return std::nullopt;
}

// A mode hears only of ticks that run, so a tick runs whenever there is something to hear.
void Sessions::update_pause() {
  PlayerConnection* sole = connections_.size() == 1 ? &*connections_.all().begin() : nullptr;
  const bool paused = sole != nullptr && sole->playing && sole->wants_pause &&
                      !check_sole_player() && connections_.arrivals().empty() &&
                      connections_.departures().empty() && player_messages_.empty() &&
                      restart_requests_.empty() && !vehicle_changed_;
  if (paused) sole->last_heard = now_;  // it sends no input meanwhile
  if (std::exchange(paused_, paused) != paused) replication_.broadcast(Pause{paused});
}

void Sessions::receive_message(const TransportEvent& event) {
  PlayerConnection* from = connections_.find(event.peer);
  if (from == nullptr) {
    if (event.channel == Channel::kMessages) connections_.on_hello(event.peer, event.message);
  } else if (event.channel == Channel::kState) {
    receive_inputs(*from, event.message);
  } else if (const auto message = decode_client_message(event.message);
             !message || !handle(*from, *message)) {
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
  if (const auto seconds = replication_.acknowledge(peer, packet->acks, play_time()))
    round_trips_.push_back(*seconds);
}

void Sessions::take_input(PlayerConnection& from) {
  const Tick next = simulation_.next_tick();
  from.input = from.inputs.take(next);
  if (from.inputs.has_missed(next)) ++statistics_.missed_inputs;
  if (!from.input) return;
  from.input = without_aids(*from.input, settings_.forbidden_aids);
  if (std::exchange(from.last_input, *from.input) != *from.input) from.player.active_at = now_;
}

void Sessions::apply_inputs() {
  const Tick next = simulation_.next_tick();
  for_each_prefetching(
      connections_.all(), [](const PlayerConnection& each) { prefetch_object(&each); },
      [&](const PlayerConnection& each) { each.inputs.prefetch(next, next); },
      [&](PlayerConnection& each) { take_input(each); });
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
  const Tick tick = simulation_.world().tick();
  for (PlayerConnection& each : connections_.all()) {
    const Player& player = each.player;
    if (const UpcomingControls upcoming = each.inputs.upcoming(tick); upcoming.is_change()) {
      const SeatAssignment seat = seating_.assignment(player);
      if (seat.drives && tick >= seat.held_until)
        replication_.announce({player.view().vehicle, upcoming});
    }
    if (!replication_.send_changes(player.peer, player.view())) continue;
    replication_.queue_snapshot(player.peer, player.view(), seating_.assignment(player),
                                each.inputs.take_timing(), each.inputs.predicted(tick));
  }
}

void Sessions::answer_debug_draw_requests(const std::function<AiDebugDraw(const Vec3& eye)>& draw) {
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

bool Sessions::handle(PlayerConnection& from, const ClientMessage& message) {
  Player& player = from.player;
  if (std::holds_alternative<Hello>(message)) return false;
  if (const auto* fetch = std::get_if<Fetch>(&message)) {
    from.last_heard = now_;
    return !from.playing && replication_.content().request(player.peer, *fetch);
  }
  if (const auto* shown = std::get_if<ShowToken>(&message))
    return tuning_.receive(player, from.tuning, *shown);
  if (const auto* tune = std::get_if<Tune>(&message))
    return tuning_.receive(player, from.tuning, *tune, now_);

  std::optional<Reason> refusal;
  if (const auto* say = std::get_if<Say>(&message)) {
    player.active_at = now_;
    queue_chat(player, say->text);
  } else if (const auto* watch = std::get_if<Watch>(&message)) {
    if (Seating::watch(player, watch->vehicle)) player.active_at = now_;
  } else if (const auto* move = std::get_if<MoveCamera>(&message)) {
    if (Seating::move_camera(player, move->to)) player.active_at = now_;
  } else if (const auto* change = std::get_if<ChangeSeat>(&message)) {
    player.active_at = now_;
    refusal = change_seat(from, change->action);
  } else if (const auto* other = std::get_if<ChangeVehicle>(&message)) {
    player.active_at = now_;
    refusal = change_vehicle(from, other->vehicle);
  } else if (const auto* choice = std::get_if<ChoosePaint>(&message)) {
    player.wanted_paint = choice->paint;
    if (player.limits.seats.take(kSeatLimit, now_)) players_.mark_changed(player);
  } else if (std::holds_alternative<Restart>(message)) {
    player.active_at = now_;
    if (player.limits.seats.take(kSeatLimit, now_)) restart_requests_.push_back(player.number);
  } else if (const auto* pause = std::get_if<Pause>(&message)) {
    from.wants_pause = pause->paused;
  } else if (const auto* all = std::get_if<SimulateAll>(&message)) {
    replication_.set_simulates_all(player.peer, all->enabled);
  } else if (std::holds_alternative<CallVehicle>(message)) {
    player.active_at = now_;
    refusal = player.limits.seats.take(kSeatLimit, now_) ? seating_.call_vehicle(player)
                                                         : ErrorCode::kCallRateLimit;
  } else if (const auto* for_mode = std::get_if<ModeMessage>(&message)) {
    std::optional<Value> value = decode_value(for_mode->value);
    if (!value) return false;
    if (player.limits.chat.take(kChatLimit, now_))
      player_messages_.push_back({player.number, false, std::move(*value)});
  } else if (const auto* ask = std::get_if<AskVehicleFile>(&message)) {
    tuning_.receive(player, from.tuning, *ask);
  } else if (std::holds_alternative<AskAiDebugDraw>(message)) {
    from.wants_debug_draw = true;
  } else {
    SB_ASSERT(std::holds_alternative<Goodbye>(message));
    connections_.remove(player);
  }
  if (refusal) replication_.send(player.peer, Refusal{*refusal});
  return true;
}

std::optional<Reason> Sessions::change_seat(PlayerConnection& from, SeatAction action) {
  Player& player = from.player;
  if (!player.limits.seats.take(kSeatLimit, now_)) return ErrorCode::kSeatRateLimit;
  const bool locks = action == SeatAction::kLock;
  const bool moves = !locks && action != SeatAction::kUnlock;
  if (auto reason =
          moves ? seating_.change_seat(player, action, now_) : seating_.set_locked(player, locks))
    return reason;
  if (moves) from.inputs.restart(replication_.next_sequence(player.peer));
  players_.mark_changed(player);
  return std::nullopt;
}

std::optional<Reason> Sessions::change_vehicle(PlayerConnection& from, const std::string& name) {
  Player& player = from.player;
  if (player.offer == nullptr) return ErrorCode::kSpectatorSeat;
  if (!from.playing) return ErrorCode::kNotInGame;
  if (!player.limits.seats.take(kSeatLimit, now_)) return ErrorCode::kSeatRateLimit;
  if (auto reason = connections_.check_vehicle(name)) return reason;
  if (auto reason = seating_.change_vehicle(player, *simulation_.player_offer(name))) return reason;
  from.inputs.restart(replication_.next_sequence(player.peer));
  players_.mark_changed(player);
  vehicle_changed_ = true;
  return std::nullopt;
}

void Sessions::queue_chat(Player& player, const std::string& text) {
  if (text.empty() || !player.limits.chat.take(kChatLimit, now_)) return;
  player.last_chat_due += 1 / kChatLimit.per_second;
  waiting_chat_.emplace(std::max(player.last_chat_due, now_),
                        std::pair(player.number, plain_text(text, kMaxChatSize)));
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
    player_messages_.push_back({number, true, text});
    if (is_command_ && is_command_(text)) continue;
    log::info("{} says: {}", player->log_name(), text);
    replication_.broadcast(Chat{player->name, text});
  }
}

}  // namespace switchback
