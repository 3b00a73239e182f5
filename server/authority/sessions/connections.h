// Who may join, who has come back, and who is gone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/authority/sessions/input_queue.h"
#include "server/authority/sessions/seating.h"
#include "server/authority/sessions/tuning.h"

namespace switchback {

// A connection that has been welcomed.
struct PlayerConnection {
  Player& player;
  InputQueue inputs;
  double last_heard = 0;       // a fetch or an input packet
  bool playing = false;        // it has its content, and has begun to send input
  std::optional<Input> input;  // for the coming tick
  Input last_input;
  bool wants_pause = false;
  bool wants_debug_draw = false;
  double debug_draw_due = 0;
  Tuning::Access tuning;
};

class Connections {
 public:
  Connections(Transport& transport, const AuthoritySettings& settings,
              AuthorityStatistics& statistics, const Simulation& simulation,
              Replication& replication, PlayerTable& players, Seating& seating)
      : transport_(transport),
        settings_(settings),
        statistics_(statistics),
        simulation_(simulation),
        replication_(replication),
        players_(players),
        seating_(seating) {}

  const AdmissionFilter& filter() const { return filter_; }
  void set_filter(AdmissionFilter filter) { filter_ = std::move(filter); }

  std::size_t size() const { return welcomed_.size(); }
  // Null unless the peer has been welcomed.
  PlayerConnection* find(PeerId peer) { return welcomed_.find(peer); }
  const PlayerConnection* find(PeerId peer) const { return welcomed_.find(peer); }
  auto all() const { return welcomed_.entries() | std::views::values; }
  auto all() { return welcomed_.entries() | std::views::values; }
  // The players who joined or came back in this tick.
  std::span<const PlayerNumber> arrivals() const { return arrivals_; }
  std::span<const PlayerNumber> departures() const { return departures_; }

  void begin_tick(double now);
  void on_connected(PeerId peer) { awaiting_hello_.emplace(peer, now_); }
  // For any reliable message from a peer that has not been welcomed.
  void on_hello(PeerId peer, ByteView bytes);
  // Why a player cannot have the vehicle of this name, if there is a reason.
  std::optional<Reason> check_vehicle(const std::string& name) const;
  // For a connection's first input. Returns false if it had to be dismissed.
  bool start_playing(PlayerConnection& connection);
  // Keeps the player's seat and vehicles for the grace time.
  void on_disconnected(PeerId peer);
  // Drops those who have timed out, and closes this tick's list of departures.
  void expire();

  // Tells the peer why, and removes its player if it has one.
  void dismiss(PeerId peer, const Reason& reason);
  void dismiss_for_bad_message(PeerId peer);
  void dismiss_all(const Reason& reason);
  // Even one who is away.
  void kick(Player& player, const Reason& reason);
  void remove(Player& player);

 private:
  void admit(PeerId peer, const Hello& hello);
  Player* find_returning(const Hello& hello, const std::optional<PublicKey>& identity);
  std::optional<Reason> claim_place(const Hello& hello, const Address& from);
  bool make_room(std::size_t limit, const std::function<bool(const Player&)>& counts);
  std::vector<std::string> listed_offers() const;
  void welcome(Player& player, PeerId peer, const Address& from);
  void refuse(PeerId peer, const Reason& reason);
  void forget(PeerId peer);
  void disconnect(PeerId peer);

  Transport& transport_;
  const AuthoritySettings& settings_;
  AuthorityStatistics& statistics_;
  const Simulation& simulation_;
  Replication& replication_;
  PlayerTable& players_;
  Seating& seating_;

  double now_ = 0;
  AdmissionFilter filter_;
  std::map<PeerId, double> awaiting_hello_;  // with when each connected
  SortedTable<PeerId, PlayerConnection> welcomed_;
  std::vector<PlayerNumber> arrivals_;
  std::vector<PlayerNumber> departures_;
  std::vector<PlayerNumber> next_departures_;
  TokenBucket refusal_lines_;  // of the log
  std::uint64_t refusals_unlogged_ = 0;
};

}  // namespace switchback
