// The reliable side of a client: greeting, content, players, chat, commands, game values and the
// end.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/replica/connection/content_loader.h"
#include "client/replica/settings.h"
#include "client/replica/tuning_client.h"
#include "client/replica/view.h"
#include "common/net/transport.h"
#include "proto/state/input_packet.h"
#include "proto/values/game_values.h"

namespace switchback {

// What has come and waits to be taken. If nobody takes it, the oldest is dropped.
struct Inbox {
  std::vector<ByteView> snapshots;  // only until the next poll
  std::vector<Command> commands;
  std::vector<Event> events;
  std::vector<ChatLine> chat;
  std::vector<Reason> refusals;
};

class Connection {
 public:
  Connection(Transport& transport, const ReplicaSettings& settings);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void poll(double now);
  // Messages from before the connection is made are sent once it is.
  void send(const ClientMessage& message);
  void send_inputs(const InputPacket& packet);
  void leave();

  bool ended() const { return !end_text_.empty(); }
  bool paused() const { return paused_; }
  const Reason& end_reason() const { return end_reason_; }
  const std::string& end_text() const { return end_text_; }
  // Both are null until the server has welcomed this client.
  const Welcome* welcome() const { return welcome_ ? &*welcome_ : nullptr; }
  const ContentLoader* content() const { return content_ ? &*content_ : nullptr; }
  const std::vector<PlayerView>& players() const { return players_; }
  const GameValues& values() const { return values_; }
  TuningClient& tuning_client() { return tuning_client_; }
  const TuningClient& tuning_client() const { return tuning_client_; }
  Inbox& inbox() { return inbox_; }

 private:
  void greet(PeerId server);
  void receive(ByteView bytes);
  void handle(const ServerMessage& message);
  void update_players(const Roster& roster);
  ContentLoader& loader();
  void end(const Reason& reason);

  Transport& transport_;
  std::shared_ptr<ContentCache> cache_;
  PeerId server_ = kNoPeer;
  std::vector<Bytes> unsent_;
  bool paused_ = false;
  Reason end_reason_;
  std::string end_text_;
  std::optional<Welcome> welcome_;
  std::optional<ContentLoader> content_;
  std::vector<PlayerView> players_;
  GameValues values_;
  TuningClient tuning_client_{[this](const ClientMessage& message) { send(message); }};
  Inbox inbox_;
  BitWriter bits_;  // kept only to reuse its memory
};

}  // namespace switchback
