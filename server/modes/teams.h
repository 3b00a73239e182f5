// Teams of vehicles, each with its paint and its spawn points in the level.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/modes/mode.h"

namespace switchback {

inline constexpr std::size_t kMaxTeams = 64;

// A member has the game values "team" and "paint". Each function throws InputError for a team that
// there is not.
class Teams {
 public:
  explicit Teams(const ModeContext& context) : context_(context) {}

  // `paint` is sRGB.
  void add(const std::string& name, const Vec3& paint);
  // By default, the first of the smallest. Returns its name.
  std::string join(VehicleId vehicle, const std::optional<std::string>& name = {});
  void leave(VehicleId vehicle);
  // Once a tick, for the vehicles that have been removed.
  void drop_missing();

  std::optional<std::string> team_of(VehicleId vehicle) const;
  std::vector<VehicleId> members(const std::string& name) { return find(name).members; }
  // The nth member has its team's nth spawn point, and any more than those share them.
  std::optional<Placement> spawn_point(VehicleId vehicle);

 private:
  struct Team {
    std::string name;
    Vec3 paint;
    std::vector<VehicleId> members;
  };

  Team& find(const std::string& name);

  const ModeContext& context_;
  std::vector<Team> teams_;
};

}  // namespace switchback
