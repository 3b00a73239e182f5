#include "common/content/road/road_strip.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

namespace switchback {
namespace {

using BandSurface = std::optional<std::uint8_t>;  // nothing leaves the band out

// How the triangles between two profiles face.
enum class Facing : std::uint8_t {
  kUp,     // even where the inside of a tight bend folds over itself
  kRight,  // up, for a profile that runs from left to right
  kLeft,
};

Facing outward(std::size_t side) { return side == 0 ? Facing::kLeft : Facing::kRight; }

class StripBuilder {
 public:
  StripBuilder(const RoadLayout& road, Mesh& mesh) : road_(road), mesh_(mesh) {}

  // Joins profiles from one stop to the next. Stops count sections, and may lie between them.
  // `profile(section, stop)` gives an array of points, and `surface(stop, band)` the surface
  // between two of those from that stop on.
  template <class Profile, class Surface>
  void sweep(const std::vector<double>& stops, Facing facing, const Profile& profile,
             const Surface& surface) {
    using Points = decltype(profile(road_.sections[0], 0.0));
    constexpr std::size_t kCount = std::tuple_size_v<Points>;
    const auto points_at = [&](double stop) {
      Points points = profile(section_at(stop), stop);
      if (stop == std::floor(stop)) return points;
      const Points next = profile(section_at(stop + 1), stop);
      for (std::size_t k = 0; k < kCount; ++k)
        points[k] = mix(points[k], next[k], stop - std::floor(stop));
      return points;
    };
    // A vertex is added once a triangle uses it.
    std::array<Corner, kCount> near{};
    std::array<Corner, kCount> far{};
    for (std::size_t i = 0; i < stops.size(); ++i) {
      near = far;
      std::ranges::transform(points_at(stops[i]), far.begin(),
                             [](const Vec3& at) { return Corner{at}; });
      for (std::size_t band = 0; i > 0 && band + 1 < kCount; ++band) {
        const BandSurface own = surface(stops[i - 1], band);
        if (!own) continue;
        add({&near[band], &near[band + 1], &far[band + 1]}, facing, *own);
        add({&near[band], &far[band + 1], &far[band]}, facing, *own);
      }
    }
  }

  // A flat polygon, seen from both sides.
  void wall(std::span<const Vec3> outline, std::uint8_t surface) {
    for (std::size_t i = 2; i < outline.size(); ++i) {
      Corner a{outline[0]};
      Corner b{outline[i - 1]};
      Corner c{outline[i]};
      for (const Facing facing : {Facing::kLeft, Facing::kRight})
        add({&a, &b, &c}, facing, surface);
    }
  }

  const RoadSection& section_at(double stop) const {
    return road_.sections[road_.ahead_of(static_cast<std::size_t>(stop), 0)];
  }
  // Whether something holds at both ends of the leg that a stop is on.
  template <class Test>
  bool on_leg(double stop, const Test& test) const {
    return test(section_at(stop)) && test(section_at(stop + 1));
  }
  // Of each leg, or of each of its `parts`.
  std::vector<double> even_stops(std::size_t parts = 1) const {
    std::vector<double> stops(parts * road_.legs() + 1);
    for (std::size_t i = 0; i < stops.size(); ++i)
      stops[i] = static_cast<double>(i) / static_cast<double>(parts);
    return stops;
  }

 private:
  struct Corner {
    Vec3 at;
    std::optional<std::uint32_t> index;
  };

  void add(std::array<Corner*, 3> corners, Facing facing, std::uint8_t surface) {
    const Vec3 area = cross(corners[1]->at - corners[0]->at, corners[2]->at - corners[0]->at);
    if (length(area) < 1e-3) return;
    if (facing == Facing::kLeft || (facing == Facing::kUp && area.z < 0))
      std::swap(corners[1], corners[2]);
    MeshTriangle& triangle = mesh_.triangles.emplace_back(MeshTriangle{{}, surface});
    for (std::size_t i = 0; i < 3; ++i) {
      if (!corners[i]->index) {
        corners[i]->index = static_cast<std::uint32_t>(mesh_.vertices.size());
        mesh_.vertices.push_back(corners[i]->at);
      }
      triangle.corners[i] = *corners[i]->index;
    }
  }

  const RoadLayout& road_;
  Mesh& mesh_;
};

bool is_bridge(const RoadSection& section) { return section.is_bridge; }

// The lines are part of it, since one that lay on it would be felt.
void add_pavement(const RoadLayout& road, StripBuilder& strip) {
  constexpr double kCrossLineWidth = 0.6;
  constexpr double kShortest = 0.02;
  const std::vector<double>& lines = road.params->cross_lines_m;
  std::vector<double> stops = strip.even_stops();
  for (const double line : lines) {
    for (const double stop : {line / road.spacing, (line + kCrossLineWidth) / road.spacing}) {
      if (stop < static_cast<double>(road.legs()) &&
          std::abs(stop - std::round(stop)) * road.spacing > kShortest)
        stops.push_back(stop);
    }
  }
  std::ranges::sort(stops);
  const double edge_line = road.params->line_surface ? 0.2 : 0;
  const auto profile = [&](const RoadSection& at, double /*stop*/) {
    return std::array{at.point(0, 0, kPavedLift), at.point(0, -edge_line, kPavedLift),
                      at.point(1, -edge_line, kPavedLift), at.point(1, 0, kPavedLift)};
  };
  strip.sweep(stops, Facing::kUp, profile, [&](double stop, std::size_t band) {
    const double along = stop * road.spacing + kShortest;
    const auto crosses = [&](double line) {
      return along >= line && along < line + kCrossLineWidth;
    };
    return band != 1 || std::ranges::any_of(lines, crosses) ? road.surfaces.line
                                                            : road.surfaces.paved;
  });
}

// The verge falls away from the pavement, so at a level crossing it lies under that. In front of
// gravel it is paved.
void add_roadside(const RoadLayout& road, std::size_t side, StripBuilder& strip) {
  const auto profile = [&](const RoadSection& at, double /*stop*/) {
    const RoadSide& own = at.sides[side];
    return std::array{at.point(side, 0, kPavedLift), at.point(side, own.verge_end),
                      at.point(side, own.gravel_end), at.point(side, own.end)};
  };
  const auto has_gravel = [&](const RoadSection& at) {
    return at.sides[side].gravel_end > at.sides[side].verge_end + 1;
  };
  strip.sweep(
      strip.even_stops(), Facing::kUp, profile, [&](double stop, std::size_t band) -> BandSurface {
        if (strip.on_leg(stop, is_bridge)) return road.surfaces.concrete;
        if (band == 0)
          return strip.on_leg(stop, has_gravel) ? road.surfaces.runoff : road.surfaces.verge;
        if (band == 1) return road.surfaces.gravel;
        return road.lies_on_plane ? BandSurface() : 0;
      });
}

// Ridged, so that a tire drums on it.
void add_curb(const RoadLayout& road, std::size_t side, StripBuilder& strip) {
  constexpr double kRidgeLength = 1.5;
  const auto parts =
      static_cast<std::size_t>(2 * std::max(std::round(road.spacing / kRidgeLength), 1.0));
  const auto step_of = [&](double stop) { return std::lround(stop * static_cast<double>(parts)); };
  const auto has_curb = [&](const RoadSection& at) { return at.sides[side].has_curb; };
  const auto profile = [&](const RoadSection& at, double stop) {
    const bool is_inner =
        strip.on_leg(stop, has_curb) &&
        (stop > std::floor(stop) || (stop >= 1 && has_curb(strip.section_at(stop - 1))));
    const double top = kPavedLift + (!is_inner ? 0 : step_of(stop) % 2 == 0 ? 0.025 : 0.05);
    return std::array{at.point(side, 0, kPavedLift), at.point(side, 0.3, top),
                      at.point(side, 1.05, top), at.point(side, 1.25)};
  };
  strip.sweep(strip.even_stops(parts), Facing::kUp, profile,
              [&](double stop, std::size_t /*band*/) {
                const std::uint8_t color =
                    step_of(stop) / 2 % 2 == 0 ? road.surfaces.red : road.surfaces.white;
                return strip.on_leg(stop, has_curb) ? BandSurface(color) : std::nullopt;
              });
}

// A steel rail, which is red and white behind gravel.
void add_barrier(const RoadLayout& road, std::size_t side, StripBuilder& strip) {
  constexpr double kThickness = 0.4;
  constexpr double kHeight = 1.1;
  const auto profile = [&](const RoadSection& at, double /*stop*/) {
    const double end = at.sides[side].end;
    return std::array{at.point(side, end - kThickness, 0), at.point(side, end - kThickness, 0.25),
                      at.point(side, end - kThickness, kHeight), at.point(side, end, kHeight),
                      at.point(side, end, 0)};
  };
  const auto has_barrier = [&](const RoadSection& at) { return at.sides[side].has_barrier; };
  const RoadSurfaces& surfaces = road.surfaces;
  strip.sweep(strip.even_stops(), outward(side), profile,
              [&](double stop, std::size_t band) -> BandSurface {
                if (!strip.on_leg(stop, has_barrier)) return std::nullopt;
                if (band == 0) return surfaces.steel;
                const RoadSide& own = strip.section_at(stop).sides[side];
                if (band > 1 || own.gravel_end < own.verge_end + 3) return surfaces.barrier;
                return std::lround(stop) / road.count_in(6) % 2 == 0 ? surfaces.red
                                                                     : surfaces.white;
              });
  for (std::size_t i = 0; i < road.sections.size(); ++i) {
    const auto goes_on = [&](std::ptrdiff_t step) {
      return road.ahead_of(i, step) != i && has_barrier(road.sections[road.ahead_of(i, step)]);
    };
    if (has_barrier(road.sections[i]) && goes_on(-1) != goes_on(1))
      strip.wall(profile(road.sections[i], 0), surfaces.barrier);
  }
}

// Where the bank at a side meets the terrain. It is steeper where it lacks room.
Vec3 foot_of_bank(const RoadSection& section, std::size_t side, const HeightGrid& terrain) {
  constexpr double kRun = 3;  // for each meter that it falls
  constexpr double kBuried = 0.1;
  const RoadSide& own = section.sides[side];
  const double top = section.point(side, own.end).z;
  Vec3 foot;
  double run = 0;
  for (int i = 0; i < 4; ++i) {
    foot = section.point(side, own.end + run);
    foot.z = std::min(terrain.height_at(foot.xy()), top) - kBuried;
    run = std::clamp(kRun * (top - foot.z), 0.0, std::max(own.room - own.end, 0.0));
  }
  return foot;
}

void add_bank(const RoadLayout& road, std::size_t side, const HeightGrid& terrain,
              StripBuilder& strip) {
  const auto profile = [&](const RoadSection& at, double /*stop*/) {
    return std::array{at.point(side, at.sides[side].end), foot_of_bank(at, side, terrain)};
  };
  const auto is_wall = [&](const RoadSection& at) {
    const auto [top, foot] = profile(at, 0);
    return top.z - foot.z > 1 + length((foot - top).xy());
  };
  strip.sweep(strip.even_stops(), outward(side), profile, [&](double stop, std::size_t /*band*/) {
    if (strip.on_leg(stop, is_bridge)) return BandSurface();
    return BandSurface(strip.on_leg(stop, is_wall) ? road.surfaces.concrete : 0);
  });
}

// The underside of each bridge, and a wall wherever a bank ends.
void add_decks_and_abutments(const RoadLayout& road, const HeightGrid& terrain,
                             StripBuilder& strip) {
  constexpr Vec3 kDeckDepth{0, 0, 0.9};
  constexpr Vec3 kFooting{0, 0, 5};
  const auto deck = [&](const RoadSection& at, double /*stop*/) {
    const Vec3 left = at.point(0, at.sides[0].end);
    const Vec3 right = at.point(1, at.sides[1].end);
    return std::array{right, right - kDeckDepth, left - kDeckDepth, left};
  };
  strip.sweep(strip.even_stops(), Facing::kRight, deck, [&](double stop, std::size_t /*band*/) {
    return strip.on_leg(stop, is_bridge) ? BandSurface(road.surfaces.concrete) : std::nullopt;
  });
  for (std::size_t i = 0; i < road.sections.size(); ++i) {
    const RoadSection& at = road.sections[i];
    const auto has_bank = [&](std::ptrdiff_t step) {
      const std::size_t next = road.ahead_of(i, step);
      return next != i && !(at.is_bridge && road.sections[next].is_bridge);
    };
    if (has_bank(-1) == has_bank(1)) continue;
    const Vec3 left = foot_of_bank(at, 0, terrain);
    const Vec3 right = foot_of_bank(at, 1, terrain);
    strip.wall(std::array{left - kFooting, left, at.point(0, at.sides[0].end, -0.1),
                          at.point(1, at.sides[1].end, -0.1), right, right - kFooting},
               road.surfaces.concrete);
  }
}

}  // namespace

void add_road_strip(const RoadLayout& road, const HeightGrid& terrain, Mesh& mesh) {
  StripBuilder strip(road, mesh);
  add_pavement(road, strip);
  for (const std::size_t side : kRoadSides) {
    add_roadside(road, side, strip);
    add_curb(road, side, strip);
    add_barrier(road, side, strip);
    if (!road.lies_on_plane) add_bank(road, side, terrain, strip);
  }
  if (!road.lies_on_plane) add_decks_and_abutments(road, terrain, strip);
}

}  // namespace switchback
