// New parameters for an offered vehicle: from its file, or from a holder of the admin token.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "server/authority/sessions/player_table.h"

namespace switchback {

class Tuning {
 public:
  // What one connection has shown and sent.
  class Access {
    friend class Tuning;
    std::optional<bool> granted_;  // nothing until it has shown a token
    int token_version_ = 0;
    Bytes pieces_;
  };

  Tuning(Simulation& simulation, Replication& replication, std::string token)
      : simulation_(simulation), replication_(replication), token_(std::move(token)) {}

  const std::string& token() const { return token_; }
  // Whoever showed another may tune no more.
  void set_token(const std::string& token);
  // See `Authority::reload`.
  std::optional<Tick> reload(const Offer& offer, const VehicleParams& params);

  // The first two return false if the message breaks the protocol.
  bool receive(const Player& player, Access& access, const ShowToken& shown);
  bool receive(Player& player, Access& access, const Tune& tune, double now);
  void receive(const Player& player, const Access& access, const AskVehicleFile& ask);

 private:
  const Offer* offer_of(VehicleId vehicle) const;
  std::optional<Reason> apply(const Player& player, VehicleId vehicle, ByteView blob);

  Simulation& simulation_;
  Replication& replication_;
  std::string token_;
  int token_version_ = 0;
};

}  // namespace switchback
