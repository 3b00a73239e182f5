#include "client/replica/connection/connection.h"

#include <algorithm>

#include "client/replica/connection/version_mismatch.h"
#include "common/core/error.h"
#include "common/sim/physics_version.h"
#include "common/sim/world.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxWaiting = 256;
constexpr std::size_t kMaxPlayers = 8192;

template <class T>
void keep_latest(std::vector<T>& items, T item) {
  if (items.size() == kMaxWaiting) items.erase(items.begin());
  items.push_back(std::move(item));
}

}  // namespace

Connection::Connection(Transport& transport, const ReplicaSettings& settings)
    : transport_(transport), cache_(settings.cache) {
  send(Hello{.physics = physics_version(),
             .name = plain_text(settings.name, kMaxNameSize),
             .vehicle = plain_text(settings.vehicle, Rule().max_count),
             .spectate = settings.spectate,
             .resume = settings.resume});
  if (settings.paint != 0) send(ChoosePaint{static_cast<std::uint8_t>(settings.paint)});
}

void Connection::poll(double now) {
  inbox_.snapshots.clear();
  for (const TransportEvent& event : transport_.poll(now)) {
    if (event.type == TransportEvent::Type::kConnected) {
      greet(event.peer);
    } else if (event.type == TransportEvent::Type::kDisconnected) {
      end(error_code_of(event.reason));
    } else if (event.channel == Channel::kState) {
      inbox_.snapshots.push_back(event.message);
    } else if (!ended()) {
      receive(event.message);
    }
  }
  if (!content_ || ended()) return;
  while (const auto fetch = content_->next_fetch(now)) send(*fetch);
  tuning_client_.poll(now);
}

void Connection::send(const ClientMessage& message) {
  if (server_ != kNoPeer) {
    transport_.send(server_, Channel::kMessages, encode_message(message));
  } else if (unsent_.size() < kMaxWaiting) {
    unsent_.push_back(encode_message(message));
  }
}

void Connection::send_inputs(const InputPacket& packet) {
  bits_.clear();
  write_input_packet(bits_, packet);
  transport_.send(server_, Channel::kState, bits_.bytes());
}

void Connection::leave() {
  if (!ended()) send(Goodbye{});
  end(ErrorCode::kPlayerLeft);
}

void Connection::greet(PeerId server) {
  server_ = server;
  if (ended()) {
    transport_.disconnect(server_);
    return;
  }
  for (const Bytes& bytes : unsent_) transport_.send(server_, Channel::kMessages, bytes);
  unsent_.clear();
}

void Connection::receive(ByteView bytes) {
  const auto message = decode_server_message(bytes);
  if (!message) {
    end(ErrorCode::kBadServerMessage);
    return;
  }
  try {
    handle(*message);
  } catch (const InputError& error) {
    end({ErrorCode::kBadContent, {error.what()}});
  }
}

void Connection::handle(const ServerMessage& message) {
  if (const auto* mismatch = std::get_if<ProtocolMismatch>(&message)) {
    end({ErrorCode::kProtocolMismatch, {mismatch->text}});
  } else if (const auto* greeting = std::get_if<Welcome>(&message)) {
    if (welcome_) throw InputError("it was announced twice");
    content_.emplace(greeting->blobs, cache_);
    welcome_ = *greeting;
    for (std::string& name : welcome_->offered) name = plain_text(name, Rule().max_count);
  } else if (const auto* chunk = std::get_if<Chunk>(&message)) {
    loader().receive(*chunk);
  } else if (const auto* model = std::get_if<NewModel>(&message)) {
    loader().receive(*model);
  } else if (const auto* command = std::get_if<Command>(&message)) {
    keep_latest(inbox_.commands, *command);
  } else if (const auto* roster = std::get_if<Roster>(&message)) {
    update_players(*roster);
  } else if (const auto* chat = std::get_if<Chat>(&message)) {
    keep_latest(inbox_.chat,
                {plain_text(chat->from, kMaxNameSize), plain_text(chat->text, kMaxChatSize)});
  } else if (const auto* events = std::get_if<Events>(&message)) {
    for (const Event& event : events->events) keep_latest(inbox_.events, event);
  } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
    keep_latest(inbox_.refusals, plain_reason(refusal->reason));
  } else if (const auto* dismissal = std::get_if<Dismissal>(&message)) {
    end(dismissal->reason);
  } else if (const auto* notice = std::get_if<ServerNotice>(&message)) {
    const Reason reason = plain_reason(notice->reason);
    keep_latest(inbox_.chat, {"", plain_text(reason.text(), kMaxChatSize), reason});
  } else if (const auto* changed = std::get_if<ValueChanges>(&message)) {
    for (const ValueChange& change : changed->changes) {
      if (!values_.apply(change)) return end(ErrorCode::kBadServerMessage);
    }
  } else if (const auto* pause = std::get_if<Pause>(&message)) {
    paused_ = pause->paused;
  } else if (const auto* reply = std::get_if<TuningReply>(&message)) {
    tuning_client_.receive(*reply);
  } else if (const auto* debug_draw = std::get_if<AiDebugDraw>(&message)) {
    tuning_client_.receive(*debug_draw);
  } else {
    tuning_client_.receive(std::get<VehicleFilePath>(message));
  }
}

void Connection::update_players(const Roster& roster) {
  for (const RosterEntry& entry : roster.entries) {
    auto place = std::ranges::lower_bound(players_, entry.player, {}, &PlayerView::id);
    if (place != players_.end() && place->id == entry.player) place = players_.erase(place);
    if (entry.presence == Presence::kGone || players_.size() == kMaxPlayers) continue;
    players_.insert(place, {entry.player, plain_text(entry.name, kMaxNameSize), entry.vehicle,
                            entry.presence != Presence::kAway, entry.seat,
                            entry.presence == Presence::kAi, entry.locked});
  }
}

ContentLoader& Connection::loader() {
  if (!content_) throw InputError("it came before it was announced");
  return *content_;
}

void Connection::end(const Reason& reason) {
  if (ended()) return;
  end_reason_ = reason.text().empty() ? ErrorCode::kNoReason : plain_reason(reason);
  const OlderSide older = older_side(end_reason_);
  if (older == OlderSide::kServer) end_text_ = "the server is older than this client: ";
  if (older == OlderSide::kClient) end_text_ = "this client is older than the server: ";
  end_text_ = plain_text(end_text_ + end_reason_.text(), kMaxReasonSize);
  if (server_ != kNoPeer) transport_.disconnect(server_);
}

}  // namespace switchback
