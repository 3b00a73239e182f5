// A world with teammates and patrols, and a player whom a test moves by hand.
#pragma once

#include <cmath>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "common/ai/atlas.h"
#include "common/content/load.h"
#include "server/modes/salvage/crew/teammate.h"
#include "server/modes/salvage/patrol/squad.h"
#include "tests/support/rig/scenes.h"

namespace switchback {

inline Level meadow() { return plane_level(1, 0, 1024); }

struct TacticsRig {
  struct Mate {
    VehicleId id;
    Teammate mind;
    TeammateOrders orders;
  };
  struct Heard {
    double time = 0;
    RadioCall call;
  };

  explicit TacticsRig(const Level& level = meadow(), Difficulty difficulty = Difficulty::kNormal)
      : world(std::make_shared<const Level>(level)),
        tactical_map(world, std::make_shared<const Atlas>(world.level()),
                     std::make_shared<Navigation>(world.compiled_level())),
        squad(tactical_map, difficulty, 1),
        player(spawn("scout", {-400, -400})) {}

  VehicleId spawn(const std::string& vehicle, Vec2 at, double heading = 0) {
    const VehicleId id{++spawned};
    world.apply(Spawn{id, world.add_model(load_vehicle(vehicle)), {at, heading}});
    return id;
  }
  Mate& add_teammate(CrewRole role, Vec2 at, const std::string& vehicle = "scout") {
    const std::size_t rank = mates.size();
    return mates.emplace_back(
        Mate{spawn(vehicle, at), Teammate(tactical_map, role, rank), {.rank = rank}});
  }
  // It makes for the second point first.
  VehicleId post(const std::vector<Vec2>& points, double speed = 2) {
    const Vec2 leg = points[1] - points[0];
    const VehicleId id = spawn("guard", points[0], std::atan2(leg.y, leg.x));
    squad.add(id, {.points = points, .speed = speed});
    return id;
  }

  void put_player(Vec2 at, Vec2 velocity = {}) {
    if (length(velocity) > 0) player_heading = std::atan2(velocity.y, velocity.x);
    world.apply(Respawn{player, {at, player_heading, length(velocity)}});
  }
  void drive_player(Vec2 to, double speed) {
    const Vec2 from = place(player);
    const Vec2 velocity = (to - from) * (speed / length(to - from));
    const double start = time();
    run(length(to - from) / speed,
        [&] { put_player(from + velocity * (time() - start), velocity); });
    put_player(to);
  }
  void run(double seconds, const std::function<void()>& before_tick = {}) {
    for (const double end = time() + seconds; time() < end;) {
      if (before_tick) before_tick();
      tick();
    }
  }
  bool run_until(const std::function<bool()>& done, double most_seconds) {
    for (const double end = time() + most_seconds; time() < end && !done();) tick();
    return done();
  }
  void tick() {
    tactical_map.navigation().begin_tick(world);
    world.set_input(player, {.brake = 1, .handbrake = true});
    for (Mate& mate : mates) {
      mate.orders.captain = world.find(player);
      mate.orders.taken.clear();
      for (const Mate& other : mates) {
        if (&other != &mate && !other.mind.posts().empty())
          mate.orders.taken.push_back({other.mind.posts().front().post.at.xy(), 4});
      }
      world.set_input(mate.id, mate.mind.drive(*world.find(mate.id), mate.orders));
      if (mate.mind.radio_line()) heard.push_back({time(), {mate.id, *mate.mind.radio_line()}});
    }
    const std::array intruders{world.find(player)};
    squad.update(intruders, [&](VehicleId id, const Input& input) { world.set_input(id, input); });
    for (const RadioCall& call : squad.calls()) heard.push_back({time(), call});
    world.step();
    if (after_tick) after_tick();
  }

  double time() const { return static_cast<double>(world.tick()) * world.tick_seconds(); }
  Vec2 place(VehicleId id) const { return place_of(*world.find(id)); }
  double speed(VehicleId id) const { return length(world.find(id)->body.velocity); }
  double gap(VehicleId a, VehicleId b) const { return length(place(a) - place(b)); }
  // When it was first said.
  std::optional<double> said(VehicleId speaker, RadioLine line) const {
    const auto found = std::ranges::find(heard, RadioCall{speaker, line}, &Heard::call);
    return found != heard.end() ? std::optional(found->time) : std::nullopt;
  }
  const Patrol& patrol(VehicleId id) const {
    return *std::ranges::find(squad.patrols(), id, &Patrol::vehicle);
  }
  PostMap& posts() { return tactical_map.posts_for(*world.find(player)); }

  World world;
  TacticalMap tactical_map;
  Squad squad;
  std::uint32_t spawned = 0;
  VehicleId player;
  double player_heading = 0;
  std::list<Mate> mates;
  std::vector<Heard> heard;
  std::function<void()> after_tick;
};

// From the origin toward +x, 8 m wide and 80 m long, at a grade of a quarter.
inline Level with_ramp(Level level = meadow()) {
  const double pitch = std::atan(0.25);
  const Vec3 center{40, 0, 10 - 0.5 / std::cos(pitch)};
  add_box(level.scenery, Box::around(center, {41 / std::cos(pitch), 4, 0.5}),
          from_rotation_vector(kLeft * -pitch));
  return level;
}

}  // namespace switchback
