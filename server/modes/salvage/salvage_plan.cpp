#include "server/modes/salvage/salvage_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "common/content/level/vehicle_file_cache.h"
#include "common/gear/arms/tool_geometry.h"
#include "common/level/polyline.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {
namespace {

constexpr double kSmallestHome = 15;  // m

// Null if the vehicle suits the key that names it.
const char* unsuitability(const std::string& key, const VehicleParams& params) {
  const VehicleModel model(params);
  const VehicleSpec& spec = model.spec();
  if (key == "repair_pack" || key.starts_with("cargo"))
    return spec.anchored || !seats_of(params).empty() ? "must be a loose thing, with no seat"
                                                      : nullptr;
  if (spec.top_speed == 0 || spec.domain == MovementDomain::kWater ||
      spec.domain == MovementDomain::kAir) {
    return "must drive on land, under its own power";
  }
  return key == "hauler" && !first_claw(params) ? "needs an arm with a claw" : nullptr;
}

struct PlanCheck {
  const SalvagePlan& plan;
  const Level& level;
  std::vector<Problem>& problems;

  void run() {
    place("home.center_m", plan.home.center);
    demand(plan.home.radius >= kSmallestHome, "home.radius_m",
           fmt::format("must be at least {:g}, for a truck to unload in", kSmallestHome));
    demand(!plan.cargo.empty(), "cargo", "needs at least one");
    for (std::size_t i = 0; i < plan.cargo.size(); ++i)
      cargo(fmt::format("cargo[{}].", i), plan.cargo[i]);
    for (std::size_t i = 0; i < plan.routes.size(); ++i)
      route(fmt::format("route[{}].", i), plan.routes[i]);
    for (std::size_t i = 0; i < plan.patrols.size(); ++i)
      line(fmt::format("patrol[{}].points_m", i), plan.patrols[i].points);
    for (std::size_t i = 0; i < plan.posts.size(); ++i)
      place(fmt::format("post[{}].at_m", i), plan.posts[i].at);
  }

  bool demand(bool holds, const std::string& key, const std::string& complaint) {
    if (!holds) problems.push_back({"salvage." + key, complaint});
    return holds;
  }
  bool place(const std::string& key, Vec2 at) {
    return demand(level.terrain.covers(at), key, "lies outside the terrain");
  }
  bool line(const std::string& key, const std::vector<Vec2>& points) {
    return demand(points.size() >= 2 && Polyline(points).length() >= 1, key,
                  "needs at least two points, a meter or more apart") &&
           std::ranges::all_of(points, [&](Vec2 at) { return place(key, at); });
  }
  void route_name(const std::string& key, const std::string& name) {
    demand(name.empty() || std::ranges::count(plan.routes, name, &LeadRoute::name) > 0, key,
           "is not the name of a [[salvage.route]]");
  }
  void cargo(const std::string& key, const CargoSite& site) {
    place(key + "at_m", site.at);
    demand(plan.home.depth_at(site.at) < 0, key + "at_m", "is already home");
    route_name(key + "route", site.route);
    route_name(key + "home_route", site.home_route);
  }
  void route(const std::string& key, const LeadRoute& lead) {
    demand(&*std::ranges::find(plan.routes, lead.name, &LeadRoute::name) == &lead, key + "name",
           "is that of an earlier route");
    if (!line(key + "points_m", lead.points) || lead.waits.empty()) return;
    const double meters = Polyline(lead.points).length();
    demand(std::ranges::adjacent_find(lead.waits, std::greater_equal()) == lead.waits.end() &&
               lead.waits.back() <= meters,
           key + "waits_m", fmt::format("must rise, and end within the route's {:.1f} m", meters));
  }
};

}  // namespace

std::vector<std::pair<std::string, std::string*>> SalvagePlan::vehicles() {
  std::vector<std::pair<std::string, std::string*>> named{{"hauler", &hauler},
                                                          {"recovery", &recovery},
                                                          {"scout", &scout},
                                                          {"escort", &escort},
                                                          {"repair_pack", &repair_pack}};
  for (std::size_t i = 0; i < cargo.size(); ++i)
    named.emplace_back(fmt::format("cargo[{}].vehicle", i), &cargo[i].vehicle);
  for (std::size_t i = 0; i < patrols.size(); ++i)
    named.emplace_back(fmt::format("patrol[{}].vehicle", i), &patrols[i].vehicle);
  return named;
}

void SalvagePlan::resolve(const std::string& level_path, Level& level,
                          std::vector<Problem>& problems) {
  PlanCheck{*this, level, problems}.run();
  VehicleFileCache files(level_path, problems);
  for (const auto& [key, vehicle] : vehicles()) {
    const std::optional<VehicleParams>& params = files.resolve(*vehicle, "salvage." + key);
    if (const char* reason = params ? unsuitability(key, *params) : nullptr)
      problems.push_back({"salvage." + key, reason});
    level.mode_vehicles.push_back(*vehicle);
  }
  // Clients draw nothing tall on these.
  level.trails.push_back(
      {.points = {home.center, home.center}, .width = std::min(2 * home.radius, 1000.0)});
  for (const CargoSite& site : cargo) level.trails.push_back({.points = {site.at, site.at}});
  for (const LeadRoute& route : routes) level.trails.push_back({.points = route.points});
}

}  // namespace switchback
