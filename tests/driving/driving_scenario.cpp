#include "tests/driving/driving_scenario.h"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "common/ai/planar_geometry.h"
#include "common/core/random.h"
#include "common/sim/spawn_search.h"
#include "tests/support/process/files.h"

namespace switchback::driving_test {

Level plain(double friction) {
  return {.surfaces = {{.friction = friction}}, .terrain = plane_grid({8000, 8000})};
}

void add_block(Level& level, Vec2 center, Vec2 size, double base) {
  Mesh& mesh = level.scenery;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const double z : {base, base + 2}) {
    for (const Vec2 corner : {Vec2{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
      mesh.vertices.push_back(
          {center.x + corner.x * size.x / 2, center.y + corner.y * size.y / 2, z});
    }
  }
  const auto add_face = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    mesh.triangles.push_back({{first + a, first + b, first + c}});
    mesh.triangles.push_back({{first + a, first + c, first + d}});
  };
  for (std::uint32_t i = 0; i < 4; ++i) add_face(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4);
  add_face(4, 5, 6, 7);
}

Level level_with(const Route& route, double friction) {
  Level level = plain(friction);
  level.routes = {route};
  return level;
}

Route read_track(const std::string& path) {
  Route route{.closed = true};
  std::istringstream text(read_text(path));
  for (std::string row; std::getline(text, row);) {
    Vec2 at;
    double right = 0;
    double left = 0;
    if (std::sscanf(row.c_str(), "%lf,%lf,%lf,%lf", &at.x, &at.y, &right, &left) != 4) continue;
    route.points.push_back(at);
    route.widths.push_back(2 * std::min(right, left));
  }
  return route;
}

Route mirrored(Route route) {
  for (Vec2& point : route.points) point.y = -point.y;
  return route;
}

Route reversed(Route route) {
  std::ranges::reverse(route.points);
  std::ranges::reverse(route.widths);
  return route;
}

Route hairpins(double radius, double width, std::uint64_t seed) {
  Route route{.points = {{0, 0}}, .closed = true, .width = width};
  Vec2 heading{1, 0};
  const auto go = [&](double distance, double turn) {
    const int steps = static_cast<int>(distance / 3) + 1;
    for (int i = 0; i < steps; ++i) {
      route.points.push_back(route.points.back() +
                             turned(heading, turn / steps / 2) * (distance / steps));
      heading = turned(heading, turn / steps);
    }
  };
  Random random(seed);
  for (const double side : {1, -1, 1, -1, 1}) {
    go(std::abs(route.points.back().x - (side > 0 ? random.between(90, 260) : 30)), 0);
    go(kPi * radius, side * kPi);
  }
  go(route.points.back().x, 0);
  go(kPi * route.points.back().y / 2, kPi);
  route.points.pop_back();
  return route;
}

double point_mass_lap(const Route& route, const VehicleParams& params, double friction) {
  const auto& car = std::get<WheeledParams>(params.kind);
  const double mass = params.body.mass_kg;
  const double sideways = kGravity * friction * car.tire.lateral.extremum_grip;
  const double lengthways = kGravity * friction * car.tire.longitudinal.extremum_grip;
  double power = 0;
  for (const Vec2 point : car.engine->torque_rpm_nm) {
    power = std::max(power, from_rpm(point.x) * point.y * car.gearbox->efficiency);
  }
  const auto resistance = [&](double speed) {
    return 0.6 * params.body.drag_area_m2 * square(speed) / mass +
           kGravity * car.tire.rolling_resistance;
  };
  const std::size_t count = route.points.size();
  const auto span = [&](std::size_t i) {
    return route.points[(i + 1) % count] - route.points[i % count];
  };
  std::vector<double> limits;
  for (std::size_t i = count; i < 2 * count; ++i) {
    const double turn = std::abs(turn_between(span(i - 1), span(i))) + 1e-9;
    limits.push_back(std::sqrt(sideways * (length(span(i - 1)) + length(span(i))) / 2 / turn));
  }
  std::vector<double> speeds = limits;
  const auto spare_grip = [&](std::size_t i) {
    return lengthways * std::sqrt(saturate(1 - square(square(speeds[i] / limits[i]))));
  };
  // Twice around each way, from the slowest bend, so that the lap joins up.
  const auto slowest = static_cast<std::size_t>(std::ranges::min_element(limits) - limits.begin());
  for (std::size_t step = 0; step < 2 * count; ++step) {
    const std::size_t i = (slowest + step) % count;
    const double push = std::min(spare_grip(i), power / mass / speeds[i]) - resistance(speeds[i]);
    double& next = speeds[(i + 1) % count];
    next = std::min(next, std::sqrt(square(speeds[i]) + 2 * push * length(span(i))));
  }
  for (std::size_t step = 2 * count; step > 0; --step) {
    const std::size_t i = (slowest + step) % count;
    const std::size_t before = (i + count - 1) % count;
    const double slowing = spare_grip(i) + resistance(speeds[i]);
    speeds[before] =
        std::min(speeds[before], std::sqrt(square(speeds[i]) + 2 * slowing * length(span(before))));
  }
  double time = 0;
  for (std::size_t i = 0; i < count; ++i)
    time += 2 * length(span(i)) / (speeds[i] + speeds[(i + 1) % count]);
  return time;
}

DrivingScenario::DrivingScenario(Level level, int tick_rate)
    : world(std::make_shared<const Level>(std::move(level)), tick_rate),
      atlas(std::make_shared<const Atlas>(world.level())) {
  if (world.level().routes.empty()) return;
  const std::vector<Vec2>& points = world.level().routes.front().points;
  stations_ = {0};
  for (std::size_t i = 0; i < points.size(); ++i) {
    stations_.push_back(stations_.back() + length(points[(i + 1) % points.size()] - points[i]));
  }
}

VehicleId DrivingScenario::park(const VehicleParams& params, const Placement& placement) {
  const auto id = static_cast<VehicleId>(world.state().vehicles.size() + 1);
  world.apply(Spawn{id, world.add_model(params), placement});
  return id;
}

DrivenVehicle& DrivingScenario::enter(const VehicleParams& params, const Placement& placement,
                                      const DriverSettings& settings) {
  return driven_vehicles.emplace_back(
      DrivenVehicle{park(params, placement), Driver(driven_vehicles.size(), atlas, settings)});
}

DrivenVehicle& DrivingScenario::enter_on_line(const VehicleParams& params, double back, double left,
                                              double pace) {
  const std::vector<Vec2>& points = world.level().routes.front().points;
  const double station = back > 0 ? stations_.back() - back : 0;
  const auto segment = static_cast<std::size_t>(std::ranges::upper_bound(stations_, station) -
                                                stations_.begin() - 1);
  const Vec2 way = unit(points[(segment + 1) % points.size()] - points[segment]);
  const Vec2 at = points[segment] + way * (station - stations_[segment]) + left_of(way) * left;
  DrivenVehicle& driven = enter(params, {at, std::atan2(way.y, way.x)});
  driven.driver.race(atlas->race_line(), pace);
  driven.traveled = -back;
  driven.segment = segment;
  driven.station = station;
  return driven;
}

// It looks this many segments each way for the nearest.
void DrivingScenario::measure(DrivenVehicle& driven, std::size_t segments) const {
  const Route& route = world.level().routes.front();
  const std::size_t count = route.points.size();
  const std::size_t first = driven.segment + segments * (count - 1);
  double least = 1e9;
  double station = 0;
  for (std::size_t step = first; step <= first + 2 * segments; ++step) {
    const std::size_t i = step % count;
    const Vec2 span = route.points[(i + 1) % count] - route.points[i];
    const Vec2 apart = place(driven) - route.points[i];
    const double share = saturate(dot(apart, span) / dot(span, span));
    if (length(apart - span * share) >= least) continue;
    least = length(apart - span * share);
    station = mix(stations_[i], stations_[i + 1], share);
    driven.segment = i;
  }
  driven.traveled += std::remainder(station - driven.station, stations_.back());
  driven.station = station;
  driven.worst_excursion =
      std::max(driven.worst_excursion, least - route.width_at(driven.segment) / 2);
  if (driven.traveled >= stations_.back() * static_cast<double>(driven.lap_ends.size() + 1)) {
    driven.lap_ends.push_back(time());
  }
}

bool DrivingScenario::run(double seconds, const std::function<bool()>& done) {
  for (const double end = time() + seconds; time() < end;) {
    for (DrivenVehicle& driven : driven_vehicles)
      world.set_input(driven.id, driven.driver.drive(world, driven.id));
    world.step();
    for (const Event& event : world.events())
      collisions += event.type == EventType::kCollision ? 1 : 0;
    resets += static_cast<int>(respawn_fallen_and_reset(world).size());
    if (!stations_.empty() && world.tick() % 2 == 0) {
      for (DrivenVehicle& driven : driven_vehicles) measure(driven, 3);
    }
    if (done()) return true;
  }
  return false;
}

bool DrivingScenario::run_to_arrival(const DrivenVehicle& driven, double seconds) {
  return run(seconds, [&] { return driven.driver.status() == OrderStatus::kArrived; });
}

}  // namespace switchback::driving_test
