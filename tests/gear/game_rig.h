// A world on a level that a few lines of TOML describe.
#pragma once

#include <fmt/core.h>

#include <memory>
#include <string>
#include <vector>

#include "common/content/load.h"
#include "common/sim/world.h"

namespace switchback {

// Of 10 kg. More keys of [body] may follow.
inline std::string loose_file(const char* shape, double size, double restitution) {
  return fmt::format(
      "format = 1\nname = 'Thing'\nkind = 'loose'\nshape = '{0}'\n[body]\nmass_kg = 10\n"
      "size_m = [{1}, {1}, {1}]\ncenter_of_mass_height_m = {2}\nrestitution = {3}\n",
      shape, size, size / 2, restitution);
}
inline std::string ball_file(double diameter, double restitution) {
  return loose_file("sphere", diameter, restitution);
}

// `more` goes on from the table [terrain].
inline std::shared_ptr<const Level> level_with(const std::string& more) {
  return std::make_shared<const Level>(
      parse_level("format = 1\n[terrain]\nsize_m = [400, 400]\n" + more, "level.toml"));
}

struct GameRig {
  explicit GameRig(std::shared_ptr<const Level> level, int tick_rate = 60)
      : world(std::move(level), tick_rate) {}
  explicit GameRig(const std::string& more = "", int tick_rate = 60)
      : GameRig(level_with(more), tick_rate) {}

  VehicleId spawn(const VehicleParams& params, const Placement& placement = {}) {
    const VehicleId id{++last_id};
    world.apply(Spawn{id, world.add_model(params), placement});
    return id;
  }
  VehicleId spawn(const std::string& file, const Placement& placement = {}) {
    return spawn(parse_vehicle(file, "thing.toml"), placement);
  }
  void step() {
    world.step();
    events.insert(events.end(), world.events().begin(), world.events().end());
  }
  void run(double duration) {
    for (int i = 0; i < std::lround(duration * world.tick_rate()); ++i) step();
  }
  double seconds() const { return static_cast<double>(world.tick()) * world.tick_seconds(); }
  const VehicleState& state(VehicleId id) const { return *world.find(id); }
  const BodyState& body(VehicleId id) const { return state(id).body; }

  World world;
  std::vector<Event> events;
  std::uint32_t last_id = 0;
};

}  // namespace switchback
