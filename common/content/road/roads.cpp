#include "common/content/road/roads.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <tuple>
#include "common/content/road/center_line.h"
#include "common/content/road/road_clearance.h"
#include "common/content/road/road_cut.h"
#include "common/content/road/road_grader.h"
#include "common/content/road/road_strip.h"
#include "common/content/road/roadside.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

bool is_plane(const HeightGrid& grid) { return grid.columns == 2 && grid.rows == 2; }

bool is_plain(const RoadParams& road) {
  return road.route.heights.empty() && road.banking_deg.empty() && !road.dressing;
}

// At each point of the splined route, from those that the road gives. With none, all are 0.
std::vector<double> values_along(const RoadParams& road, const std::vector<double>& given,
                                 std::size_t count) {
  return given.empty() ? std::vector<double>(count)
                       : splined_values(road.route, given, point_spacing(road.route));
}

std::vector<double> averaged(std::vector<double> values, const RoadParams& road, double meters) {
  return blurred(std::move(values), static_cast<std::size_t>(meters / point_spacing(road.route)),
                 road.route.closed);
}

// A station in the middle of the pavement for each point of the route, which is narrowed to what
// is paved on both sides of it.
std::vector<Station> find_pavement(const RoadParams& road, Route& route) {
  const std::vector<double> offsets = values_along(road, road.offsets_m, route.points.size());
  const CenterLine line(route);
  const auto legs = static_cast<double>(route.points.size() - (route.closed ? 0 : 1));
  std::vector<Station> pavement;
  std::vector<double> widths;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const Station station = line.station(line.length() * static_cast<double>(i) / legs);
    pavement.push_back({station.to_left(offsets[i]), station.ahead, route.width_at(i)});
    widths.push_back(std::max(route.width_at(i) - 2 * std::abs(offsets[i]), 0.5));
  }
  if (!road.offsets_m.empty()) {
    route.width = std::ranges::min(widths);
    route.widths = widths;
  }
  return pavement;
}

// Its own, or else the land's.
std::vector<double> heights_of(const std::vector<Station>& pavement, const RoadParams& road,
                               const HeightGrid& grid) {
  std::vector<double> heights = values_along(road, road.route.heights, pavement.size());
  for (std::size_t i = 0; road.route.heights.empty() && i < heights.size(); ++i)
    heights[i] = grid.height_at(pavement[i].at);
  if (road.route.heights.empty() && is_plane(grid)) return heights;
  return averaged(std::move(heights), road, road.smoothing_m);
}

// All but the sides, which are those of a plain road.
RoadLayout lay_out_strip(const std::vector<Station>& pavement, const Route& route,
                         const RoadParams& road, const RoadSurfaces& surfaces,
                         const HeightGrid& grid) {
  constexpr double kBendAveraging = 6;  // m
  RoadLayout layout{&road, surfaces, std::vector<RoadSection>(pavement.size())};
  layout.spacing = CenterLine(route).length() / static_cast<double>(layout.legs());
  layout.lies_on_plane = is_plane(grid) && road.route.heights.empty() && road.banking_deg.empty();
  const std::vector<double> heights = heights_of(pavement, road, grid);
  const std::vector<double> banking =
      averaged(values_along(road, road.banking_deg, pavement.size()), road, road.smoothing_m);
  const RoadSide side{.verge_end = road.verge_m, .gravel_end = road.verge_m, .end = road.verge_m};
  for (std::size_t i = 0; i < pavement.size(); ++i) {
    RoadSection& section =
        layout.sections[i] = {.station = pavement[i],
                              .on_route = route.points[i],
                              .height = heights[i],
                              .cross_slope = -trig::tan(radians(banking[i])),
                              .sloped_reach = pavement[i].width / 2 + road.verge_m,
                              .sides = {side, side}};
    if (layout.lies_on_plane) {
      const Vec3 normal = grid.normal_at(section.station.at);
      section.cross_slope = -cross(section.station.ahead, normal.xy()) / normal.z;
      section.sloped_reach = kMaxLevelSize;
    } else if (road.route.heights.empty()) {
      section.height += std::abs(section.cross_slope) * section.sloped_reach;  // on its low edge
    }
  }
  std::vector<double> curvatures;
  for (std::size_t i = 0; i < pavement.size(); ++i) {
    const RoadSection& before = layout.sections[layout.ahead_of(i, -1)];
    const RoadSection& after = layout.sections[layout.ahead_of(i, 1)];
    const bool is_end = &before == &layout.sections[i] || &after == &layout.sections[i];
    const double run = layout.spacing * (is_end ? 1 : 2);
    layout.sections[i].grade = (after.height - before.height) / run;
    curvatures.push_back(cross(before.station.ahead, after.station.ahead) / run);
  }
  curvatures = averaged(std::move(curvatures), road, kBendAveraging);
  for (std::size_t i = 0; i < pavement.size(); ++i) layout.sections[i].curvature = curvatures[i];
  return layout;
}

void grade_and_pave(const std::vector<Station>& pavement, const RoadParams& road,
                    const RoadSurfaces& surfaces, HeightGrid& grid) {
  const bool closed = road.route.closed;
  const std::vector<double> heights = heights_of(pavement, road, grid);
  std::vector<Vec3> line;
  std::vector<double> half_widths;
  for (std::size_t step = 0; step < heights.size() + (closed ? 1 : 0); ++step) {
    const std::size_t i = step % heights.size();
    line.push_back({pavement[i].at.x, pavement[i].at.y, heights[i]});
    half_widths.push_back(pavement[i].width / 2);
  }
  // Every corner of a cell that the pavement touches must be level with it.
  const double level = std::max(road.verge_m, length(grid.cell));
  grid.surfaces.resize(grid.heights.size());
  grade_road(line,
             {.level = level,
              .reach = level + road.bank_m,
              .surface = surfaces.paved,
              .verge = road.verge_m,
              .verge_surface = surfaces.verge},
             grid, half_widths);
}

// How many samples cutting a road looks at.
double samples_visited(const Route& route, const RoadParams& road, const HeightGrid& grid) {
  double visits = 0;
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    const double span = route.width_at(i) + 2 * (road.verge_m + road.bank_m);
    visits += std::min<double>(span / grid.cell.x + 3, grid.columns) *
              std::min<double>(span / grid.cell.y + 3, grid.rows);
  }
  return visits;
}

std::optional<Problem> find_problem(const RoadParams& road, const std::string& key,
                                    const Level& level) {
  const Route& given = road.route;
  for (const auto& [name, noun, values] : {std::tuple{".widths_m", "widths", &given.widths},
                                           {".heights_m", "heights", &given.heights},
                                           {".offsets_m", "offsets", &road.offsets_m},
                                           {".banking_deg", "angles", &road.banking_deg}}) {
    if (values->empty() || values->size() == given.points.size()) continue;
    return Problem{key + name, fmt::format("has {} {} for {} points", values->size(), noun,
                                           given.points.size())};
  }
  for (std::size_t i = 0; i < given.points.size(); ++i) {
    if (level.terrain.covers(given.points[i])) continue;
    return Problem{fmt::format("{}.points_m[{}]", key, i), "lies outside the terrain"};
  }
  if (level.find_route(given.name) != nullptr) {
    return Problem{key + ".name", "is the name of another road or route"};
  }
  return std::nullopt;
}

RoadSurfaces surfaces_of(const RoadParams& road, const std::string& key, const SurfaceTable& table,
                         std::vector<Problem>& problems) {
  const auto dressed = [&](const char* name) {
    return table.index_of(road.dressing ? name : "rock", key, problems);
  };
  return {.paved = table.index_of(road.surface, key + ".surface", problems),
          .verge = table.index_of(road.verge_surface, key + ".verge_surface", problems),
          .line = table.index_of(road.line_surface.value_or("asphalt"), key + ".line_surface",
                                 problems),
          .concrete = table.index_of("rock", key, problems),
          .barrier = dressed("barrier"),
          .runoff = dressed("runoff"),
          .gravel = dressed("gravel"),
          .red = dressed("curb-red"),
          .white = dressed("curb-white"),
          .steel = dressed("steel"),
          .seats = dressed("seats")};
}

// A plane cannot be cut.
bool dips_under(const RoadLayout& road, const HeightGrid& plane) {
  return std::ranges::any_of(road.sections, [&](const RoadSection& section) {
    return std::ranges::any_of(kRoadSides, [&](std::size_t side) {
      const Vec3 edge = section.point(side, 0, kPavedLift);
      return edge.z < plane.height_at(edge.xy());
    });
  });
}

// False if they are more than a level can take.
bool build_strips(std::span<RoadLayout> strips, double visits_left, Level& level) {
  const auto is_planned = [](const RoadLayout& strip) { return !is_plain(*strip.params); };
  if (std::ranges::any_of(strips, is_planned) && !find_bridges_and_room(strips)) return false;
  for (RoadLayout& strip : strips) {
    if (is_planned(strip)) plan_roadsides(strip);
    if (is_plane(level.terrain)) continue;
    visits_left -= 2 * cost_of_cut(strip, level.terrain);
    if (visits_left < 0) return false;
    cut_under(strip, level.terrain);
  }
  return std::ranges::all_of(strips, [&](const RoadLayout& strip) {
    add_road_strip(strip, level.terrain, level.scenery);
    return level.scenery.triangles.size() <= kMaxMeshTriangles;
  });
}

}  // namespace

std::vector<RoadLayout> add_roads(std::span<const RoadParams> roads, const SurfaceTable& surfaces,
                                  Level& level, std::vector<Problem>& problems) {
  constexpr const char* kTooMuch =
      "is more road than a level can take; use fewer or narrower roads, less dressing, less bank_m "
      "or a larger cell_m";
  double visits_left = 1e9;  // a few seconds
  std::size_t sections = 0;
  std::vector<RoadLayout> strips;
  for (std::size_t i = 0; i < roads.size(); ++i) {
    const RoadParams& road = roads[i];
    const std::string key = fmt::format("road[{}]", i);
    const RoadSurfaces road_surfaces = surfaces_of(road, key, surfaces, problems);
    if (auto problem = find_problem(road, key, level)) {
      problems.push_back(*problem);
      continue;
    }
    Route route = splined(road.route);
    if (route.points.empty()) {
      problems.push_back({key + ".points_m", "needs two different points, or three when closed"});
      continue;
    }
    const bool is_strip = is_plane(level.terrain) || !is_plain(road);
    if (!is_strip) visits_left -= samples_visited(route, road, level.terrain);
    if (is_strip) sections += route.points.size();
    if (visits_left < 0 || 2 * sections > kMaxMeshTriangles) {
      problems.push_back({key, kTooMuch});
      return {};
    }
    const std::vector<Station> pavement = find_pavement(road, route);
    if (is_strip) {
      const RoadLayout& strip =
          strips.emplace_back(lay_out_strip(pavement, route, road, road_surfaces, level.terrain));
      for (std::size_t k = 0; !strip.lies_on_plane && k < pavement.size(); ++k)
        route.heights.push_back(strip.sections[k].height);
      if (is_plane(level.terrain) && !road.route.heights.empty() &&
          dips_under(strip, level.terrain)) {
        problems.push_back({key + ".heights_m",
                            "takes the road under the plane; give the terrain a cell_m, so that it "
                            "can be cut, or a lower height_m"});
      }
    } else {
      grade_and_pave(pavement, road, road_surfaces, level.terrain);
    }
    level.routes.push_back(std::move(route));
  }
  if (build_strips(strips, visits_left, level)) return strips;
  problems.push_back({fmt::format("road[{}]", strips.back().params - roads.data()), kTooMuch});
  return {};
}

}  // namespace switchback
