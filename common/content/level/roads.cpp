// Bakes the [[road]] tables of a level file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "common/content/level/bake_steps.h"
#include "common/content/level/center_line.h"
#include "common/content/level/road_grader.h"

namespace switchback {
namespace {

struct RoadSurfaces {
  std::uint8_t paved = 0;
  std::uint8_t verge = 0;
  std::uint8_t line = 0;
};

// A station in the middle of the pavement for each point of the route, which is narrowed to what
// is paved on both sides of it.
std::vector<Station> find_pavement(const RoadParams& road, Route& route) {
  std::vector<double> offsets(route.points.size());
  if (!road.offsets_m.empty()) {
    Route with_offsets = road.route;  // in place of its widths, to be splined as those are
    with_offsets.widths = road.offsets_m;
    offsets = splined(with_offsets, point_spacing(road.route)).widths;
  }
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

// One of the lines that run the length of a strip.
struct StripEdge {
  double side = 0;           // 1 is the left, and -1 the right
  double past_edge = 0;      // of the pavement
  double lift = 0;           // above the terrain
  std::uint8_t surface = 0;  // from here to the next edge
};

// Verges fall away from the pavement, so where a road crosses itself they lie under it.
std::vector<StripEdge> strip_edges_of(const RoadParams& road, const RoadSurfaces& surfaces) {
  constexpr double kPavedLift = 0.02;
  constexpr double kVergeLift = 0.004;
  constexpr double kLineWidth = 0.2;
  std::vector<StripEdge> edges;
  if (road.verge_m > 0) edges.push_back({1, road.verge_m, kVergeLift, surfaces.verge});
  if (road.line_surface) {
    edges.push_back({1, 0, kPavedLift, surfaces.line});
    edges.push_back({1, -kLineWidth, kPavedLift, surfaces.paved});
    edges.push_back({-1, -kLineWidth, kPavedLift, surfaces.line});
  } else {
    edges.push_back({1, 0, kPavedLift, surfaces.paved});
  }
  edges.push_back({-1, 0, kPavedLift, surfaces.verge});
  if (road.verge_m > 0) edges.push_back({-1, road.verge_m, kVergeLift});
  return edges;
}

// The inside of a tight bend folds over itself, and must face up all the same.
void add_facing_up(MeshTriangle triangle, Mesh& mesh) {
  auto& [a, b, c] = triangle.corners;
  const double area =
      cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z;
  if (area < 0) std::swap(b, c);
  if (std::abs(area) > 1e-3) mesh.triangles.push_back(triangle);
}

// A strip from one station to the next.
struct StripSection {
  Station station;
  bool is_line = false;  // across the pavement
};

// The lines are part of the strip, since one that lay on it would flicker and be felt.
std::vector<StripSection> sections_of(const std::vector<Station>& pavement, const Route& route,
                                      const std::vector<double>& lines) {
  constexpr double kThickness = 0.6;
  constexpr double kShortest = 0.02;
  std::vector<double> cuts;
  for (const double line : lines) cuts.insert(cuts.end(), {line, line + kThickness});
  std::ranges::sort(cuts);
  const auto starts_line = [&](double along) {
    return std::ranges::any_of(lines, [&](double line) {
      return along + kShortest >= line && along + kShortest < line + kThickness;
    });
  };
  const std::size_t legs = pavement.size() - (route.closed ? 0 : 1);
  const double leg = CenterLine(route).length() / static_cast<double>(legs);
  std::vector<StripSection> sections;
  for (std::size_t i = 0; i < pavement.size(); ++i) {
    const double start = leg * static_cast<double>(i);
    const Station& from = pavement[i];
    const Station& to = pavement[(i + 1) % pavement.size()];
    sections.push_back({from, starts_line(start)});
    for (const double cut : cuts) {
      if (i == legs || cut <= start + kShortest || cut > start + leg - kShortest) continue;
      const auto mix = [&](auto a, auto b) { return a + (b - a) * ((cut - start) / leg); };
      sections.push_back(
          {{mix(from.at, to.at), mix(from.ahead, to.ahead), mix(from.width, to.width)},
           starts_line(cut)});
    }
  }
  return sections;
}

void add_road_strip(const std::vector<StripSection>& sections, const RoadParams& road,
                    const RoadSurfaces& surfaces, Level& level) {
  const std::vector<StripEdge> edges = strip_edges_of(road, surfaces);
  Mesh& mesh = level.scenery;
  const std::size_t first = mesh.vertices.size();
  const std::size_t count = sections.size();
  const std::size_t legs = count - (road.route.closed ? 0 : 1);
  for (const StripSection& section : sections) {
    const Station& station = section.station;
    for (const StripEdge& edge : edges) {
      const Vec2 at = station.to_left(edge.side * (station.width / 2 + edge.past_edge));
      mesh.vertices.push_back({at.x, at.y, level.terrain.height_at(at) + edge.lift});
    }
  }
  for (std::size_t leg = 0; leg < legs; ++leg) {
    for (std::size_t edge = 0; edge + 1 < edges.size(); ++edge) {
      const auto near = static_cast<std::uint32_t>(first + leg * edges.size() + edge);
      const auto far = static_cast<std::uint32_t>(first + (leg + 1) % count * edges.size() + edge);
      const bool is_line = sections[leg].is_line && edges[edge].surface == surfaces.paved;
      const std::uint8_t surface = is_line ? surfaces.line : edges[edge].surface;
      add_facing_up({{near, near + 1, far + 1}, surface}, mesh);
      add_facing_up({{near, far + 1, far}, surface}, mesh);
    }
  }
}

void grade_and_pave(const std::vector<Station>& pavement, const RoadParams& road,
                    const RoadSurfaces& surfaces, HeightGrid& grid) {
  const bool closed = road.route.closed;
  std::vector<double> heights;
  heights.reserve(pavement.size());
  for (const Station& station : pavement) heights.push_back(grid.height_at(station.at));
  heights = blurred(heights, static_cast<std::size_t>(road.smoothing_m / point_spacing(road.route)),
                    closed);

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
  if (!given.widths.empty() && given.widths.size() != given.points.size()) {
    return Problem{key + ".widths_m", fmt::format("has {} widths for {} points",
                                                  given.widths.size(), given.points.size())};
  }
  if (!road.offsets_m.empty() && road.offsets_m.size() != given.points.size()) {
    return Problem{key + ".offsets_m", fmt::format("has {} offsets for {} points",
                                                   road.offsets_m.size(), given.points.size())};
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

}  // namespace

void add_roads(std::span<const RoadParams> roads, const SurfaceTable& surfaces, Level& level,
               std::vector<Problem>& problems) {
  double visits_left = 1e9;  // a few seconds
  for (std::size_t i = 0; i < roads.size(); ++i) {
    const RoadParams& road = roads[i];
    const std::string key = fmt::format("road[{}]", i);
    const RoadSurfaces road_surfaces{
        surfaces.index_of(road.surface, key + ".surface", problems),
        surfaces.index_of(road.verge_surface, key + ".verge_surface", problems),
        surfaces.index_of(road.line_surface.value_or("asphalt"), key + ".line_surface", problems)};
    if (auto problem = find_problem(road, key, level)) {
      problems.push_back(*problem);
      continue;
    }
    Route route = splined(road.route);
    if (route.points.empty()) {
      problems.push_back({key + ".points_m", "needs two different points, or three when closed"});
      continue;
    }
    visits_left -= samples_visited(route, road, level.terrain);
    if (visits_left < 0 || level.scenery.triangles.size() > kMaxMeshTriangles) {
      problems.push_back({key,
                          "is more road than a level can take; use fewer or narrower roads, less "
                          "bank_m or a larger cell_m"});
      return;
    }
    const std::vector<Station> pavement = find_pavement(road, route);
    if (level.terrain.columns == 2 && level.terrain.rows == 2) {
      add_road_strip(sections_of(pavement, route, road.cross_lines_m), road, road_surfaces, level);
    } else {
      grade_and_pave(pavement, road, road_surfaces, level.terrain);
    }
    level.routes.push_back(std::move(route));
  }
}

}  // namespace switchback
