// The players' side of a server: it reads what they send, and turns that into joins, seats, chat
// and each vehicle's input. Nothing passes from here that has not been checked.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/authority/sessions/connections.h"

namespace switchback {

class Sessions {
 public:
  Sessions(Transport& transport, const AuthoritySettings& settings, AuthorityStatistics& statistics,
           Simulation& simulation, Replication& replication)
      : transport_(transport),
        settings_(settings),
        statistics_(statistics),
        simulation_(simulation),
        replication_(replication) {
    round_trips_.reserve(settings.max_players);
  }

  PlayerTable& players() { return players_; }
  const PlayerTable& players() const { return players_; }
  Seating& seating() { return seating_; }
  const Seating& seating() const { return seating_; }
  Connections& connections() { return connections_; }
  const Connections& connections() const { return connections_; }
  Tuning& tuning() { return tuning_; }
  const Tuning& tuning() const { return tuning_; }
  // In seconds, as measured in this tick.
  std::span<const double> round_trips() const { return round_trips_; }
  std::span<const PlayerMessage> player_messages() const { return player_messages_; }
  std::span<const PlayerNumber> restart_requests() const { return restart_requests_; }
  // Why a player may not pause or restart the whole game, if there is a reason.
  std::optional<Reason> check_sole_player() const;
  bool is_paused() const { return paused_; }
  // The time of the last `receive`, less that of all pauses.
  double play_time() const { return now_ - paused_time_; }

  // The stages of a tick, in order.
  void receive(double now);
  void apply_inputs();
  void queue_snapshots();
  // See `Authority::answer_debug_draw_requests`.
  void answer_debug_draw_requests(const std::function<AiDebugDraw(const Vec3& eye)>& draw);
  void set_chat_commands(std::function<bool(std::string_view)> is_command) {
    is_command_ = std::move(is_command);
  }

 private:
  void on_event(const TransportEvent& event);
  void take_input(PlayerConnection& from);
  void receive_message(const TransportEvent& event);
  void receive_inputs(PlayerConnection& from, ByteView bytes);
  // Returns false if the message breaks the protocol.
  bool handle(PlayerConnection& from, const ClientMessage& message);
  std::optional<Reason> change_seat(PlayerConnection& from, SeatAction action);
  std::optional<Reason> change_vehicle(PlayerConnection& from, const std::string& name);
  void update_pause();
  void queue_chat(Player& player, const std::string& text);
  void send_due_chat();

  Transport& transport_;
  const AuthoritySettings& settings_;
  AuthorityStatistics& statistics_;
  Simulation& simulation_;
  Replication& replication_;
  PlayerTable players_{replication_};
  Seating seating_{simulation_, replication_, players_};
  Connections connections_{transport_,   settings_, statistics_, simulation_,
                           replication_, players_,  seating_};
  Tuning tuning_{simulation_, replication_, settings_.admin_token};

  double now_ = 0;
  bool paused_ = false;
  bool vehicle_changed_ = false;  // in the last `receive`
  double paused_time_ = 0;
  std::vector<PlayerNumber> restart_requests_;
  std::multimap<double, std::pair<PlayerNumber, std::string>> waiting_chat_;  // by when it is due
  std::vector<PlayerMessage> player_messages_;
  std::function<bool(std::string_view)> is_command_;
  std::vector<double> round_trips_;
};

}  // namespace switchback
