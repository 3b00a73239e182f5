#include "common/content/road/track_furniture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "common/content/level/shapes.h"
#include "common/core/assert.h"
#include "common/core/box.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Between two opposite corners, given in `frame`.
void add_block(const Frame& frame, const Vec3& from, const Vec3& to, std::uint8_t surface,
               Mesh& mesh) {
  const Box box = Box{}.with(from).with(to);
  const Vec3 underside{box.center().x, box.center().y, box.min.z};
  append_mesh(mesh_of(BoxShape{box.max - box.min}), {frame.to_world(underside), frame.axes},
              surface, mesh);
}

// Upright, with x along the road.
Frame frame_at(const Vec3& origin, Vec2 ahead) {
  return {origin, {{ahead.x, ahead.y, 0}, {-ahead.y, ahead.x, 0}, kUp}};
}

// A place on the road, by the section that is nearest and runs the same way.
struct RoadPlace {
  std::size_t index = 0;
  Vec2 offset;  // ahead and to the left

  RoadPlace(const RoadLayout& road, Vec2 at, double heading_deg) {
    const trig::SinCos turn = trig::sin_cos(radians(heading_deg));
    const auto nearest = std::ranges::min_element(road.sections, {}, [&](const RoadSection& each) {
      return length(each.station.at - at) - 10 * dot(each.station.ahead, {turn.cos, turn.sin});
    });
    const Station& station = nearest->station;
    index = static_cast<std::size_t>(nearest - road.sections.begin());
    offset = {dot(at - station.at, station.ahead), cross(station.ahead, at - station.at)};
  }
};

// In the seven segments of a display, on a board that looks back along the road.
void add_number(int number, const Frame& board, std::uint8_t ink, Mesh& mesh) {
  constexpr Vec2 kSize{0.42, 0.45};  // of half a digit
  constexpr double kPitch = 0.72;
  constexpr double kStroke = 0.07;
  // From the top clockwise, and then the middle: each one's ends, across and up.
  constexpr std::array<std::array<Vec2, 2>, 7> kSegments{{{{{0, 2}, {1, 2}}},
                                                          {{{1, 1}, {1, 2}}},
                                                          {{{1, 0}, {1, 1}}},
                                                          {{{0, 0}, {1, 0}}},
                                                          {{{0, 0}, {0, 1}}},
                                                          {{{0, 1}, {0, 2}}},
                                                          {{{0, 1}, {1, 1}}}}};
  const std::string digits = std::to_string(number);
  double left = (kPitch * static_cast<double>(digits.size() - 1) + kSize.x) / 2;
  for (const char digit : digits) {
    SB_ASSERT(digit == '0' || digit == '1' || digit == '5');
    const unsigned lit = digit == '0' ? 0b0111111 : digit == '1' ? 0b0000110 : 0b1101101;
    for (std::size_t i = 0; i < kSegments.size(); ++i) {
      if ((lit >> i & 1) == 0) continue;
      const auto [from, to] = kSegments[i];
      add_block(board, {-0.04, left - from.x * kSize.x + kStroke, (from.y - 1) * kSize.y - kStroke},
                {0, left - to.x * kSize.x - kStroke, (to.y - 1) * kSize.y + kStroke}, ink, mesh);
    }
    left -= kPitch;
  }
}

void add_board(const RoadSection& section, std::size_t side, int meters,
               const RoadSurfaces& surfaces, Mesh& mesh) {
  constexpr Vec3 kHalfBoard{0.05, 1.2, 0.75};
  constexpr double kMiddleHeight = 1.5;
  const RoadSide& own = section.sides[side];
  const double past_edge = std::max(own.verge_end, 2.0) + kHalfBoard.y;
  if (past_edge + kHalfBoard.y > own.room) return;
  const Frame board =
      frame_at(section.point(side, past_edge, kMiddleHeight), section.station.ahead);
  add_block(board, kForward * kHalfBoard.x - kHalfBoard, kForward * kHalfBoard.x + kHalfBoard,
            surfaces.white, mesh);
  for (const double y : {-0.8, 0.8})
    add_block(board, {0.1, y - 0.04, -kMiddleHeight - 1}, {0.18, y + 0.04, 0}, surfaces.steel,
              mesh);
  add_number(meters, board, surfaces.steel, mesh);
}

// They count down to each bend that takes hard braking, on its outside.
void add_braking_boards(const RoadLayout& road, Mesh& mesh) {
  constexpr double kBendRadius = 150;
  constexpr double kHardBraking = 12;  // m/s that it takes off
  const auto is_bend = [&](std::size_t i) {
    return std::abs(road.sections[i].curvature) * kBendRadius > 1;
  };
  for (std::size_t start = 0; start < road.sections.size(); ++start) {
    if (!is_bend(start) || is_bend(road.ahead_of(start, -1))) continue;
    double slowest = road.sections[start].speed;
    for (std::ptrdiff_t step = 0; step < road.count_in(80); ++step)
      slowest = std::min(slowest, road.sections[road.ahead_of(start, step)].speed);
    if (road.sections[road.ahead_of(start, -road.count_in(150))].speed < slowest + kHardBraking)
      continue;
    const std::size_t outside = road.sections[start].curvature > 0 ? 1 : 0;
    std::ptrdiff_t step = 1;
    for (const int meters : {50, 100, 150}) {
      while (step < road.count_in(meters) && !is_bend(road.ahead_of(start, -step))) ++step;
      if (step < road.count_in(meters)) break;
      add_board(road.sections[road.ahead_of(start, -step)], outside, meters, road.surfaces, mesh);
    }
  }
}

// A line in front of the car, with its ends turned back.
void add_grid_box(const RoadLayout& road, const SpawnPoint& spawn, Mesh& mesh) {
  constexpr double kNose = 2.6;
  constexpr double kHalfWidth = 1.35;
  constexpr double kLine = 0.18;
  constexpr double kTop = 0.012;
  const trig::SinCos turn = trig::sin_cos(radians(spawn.heading_deg));
  const Vec2 ahead{turn.cos, turn.sin};
  const Vec2 at = spawn.at + ahead * kNose;
  const RoadPlace place(road, at, spawn.heading_deg);
  const RoadSection& section = road.sections[place.index];
  if (std::abs(place.offset.y) > section.station.width / 2) return;
  const double height = section.height_at(place.offset.y) + section.grade * place.offset.x;
  Frame frame = frame_at({at.x, at.y, height + kPavedLift}, ahead);
  frame.axes.forward.z = section.grade;
  frame.axes.left.z = section.cross_slope;
  add_block(frame, {0, -kHalfWidth, -kTop}, {kLine, kHalfWidth, kTop}, road.surfaces.white, mesh);
  for (const double y : {-kHalfWidth, kHalfWidth - kLine})
    add_block(frame, {-1.4, y, -kTop}, {0, y + kLine, kTop}, road.surfaces.white, mesh);
}

// Only its posts are solid, so that nothing is ever placed on top of it.
void add_gantry(const RoadLayout& road, const Checkpoint& line, Level& level) {
  constexpr double kHeadroom = 6;
  constexpr double kSquare = 0.6;
  constexpr int kRows = 3;
  const RoadSurfaces& surfaces = road.surfaces;
  const RoadSection& section = road.sections[RoadPlace(road, line.at, line.heading_deg).index];
  const Frame frame =
      frame_at({section.station.at.x, section.station.at.y, section.height}, section.station.ahead);
  const double bottom = std::abs(section.cross_slope) * section.station.width / 2 + kHeadroom;
  std::array<double, 2> ends{};
  for (const std::size_t side : kRoadSides) {
    const double outward = sign_of_side(side);
    const double past_edge = std::max(section.sides[side].end, 2.0);
    ends[side] = outward * (section.station.width / 2 + past_edge);
    add_block(frame, {-0.35, ends[side], section.height_at(ends[side]) - section.height - 2},
              {0.35, ends[side] + outward * 0.7, bottom + kRows * kSquare}, surfaces.red,
              level.scenery);
  }
  const int columns = std::min(static_cast<int>((ends[0] - ends[1]) / kSquare), 200);
  const double across = (ends[0] - ends[1]) / columns;
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < kRows; ++row) {
      const Vec3 corner{-0.25, ends[1] + across * column, bottom + kSquare * row};
      add_block(frame, corner, corner + Vec3{0.5, across, kSquare},
                (column + row) % 2 == 0 ? surfaces.white : surfaces.steel, level.decoration);
    }
  }
  add_block(frame, {-0.3, -2.1, bottom - 0.8}, {0.1, 2.1, bottom}, surfaces.steel,
            level.decoration);
  for (int light = -2; light <= 2; ++light) {
    const Vec3 middle{-0.3, 0.8 * light, bottom - 0.4};
    add_block(frame, middle - Vec3{0.05, 0.24, 0.24}, middle + Vec3{0, 0.24, 0.24}, surfaces.red,
              level.decoration);
  }
}

// In bays beside the start, on a side that is straight and has room for them.
void add_grandstand(const RoadLayout& road, const Checkpoint& line, Mesh& mesh) {
  constexpr int kBays = 6;
  constexpr int kTiers = 9;
  constexpr double kBayLength = 18;
  constexpr Vec2 kTier{1.3, 0.7};  // deep and high
  constexpr double kDepth = kTiers * kTier.x;
  constexpr double kRoof = kTiers * kTier.y + 5;
  constexpr double kHalf = kBayLength / 2 - 0.6;
  const RoadSurfaces& surfaces = road.surfaces;
  const std::size_t start = RoadPlace(road, line.at, line.heading_deg).index;
  const auto section_of = [&](int bay) -> const RoadSection& {
    return road.sections[road.ahead_of(start, (bay - kBays / 2) * road.count_in(kBayLength))];
  };
  const auto setback = [&](int bay, std::size_t side) {
    return std::max(section_of(bay).sides[side].end, 8.0) + 3;
  };
  const auto fits = [&](int bay, std::size_t side) {
    return section_of(bay).sides[side].room > setback(bay, side) + kDepth &&
           std::abs(section_of(bay).curvature) < 1.0 / 400;
  };
  std::array<int, 2> fitting{};
  for (int bay = 0; bay < kBays; ++bay) {
    for (const std::size_t side : kRoadSides) fitting[side] += fits(bay, side) ? 1 : 0;
  }
  const std::size_t side = fitting[0] >= fitting[1] ? 0 : 1;
  for (int bay = 0; bay < kBays; ++bay) {
    if (!fits(bay, side)) continue;
    const RoadSection& section = section_of(bay);
    const Frame frame = frame_at(section.point(side, setback(bay, side)),
                                 section.station.ahead * sign_of_side(side));
    for (int tier = 0; tier < kTiers; ++tier) {
      const Vec3 edge{0, tier * kTier.x, 1.2 + tier * kTier.y};
      add_block(frame, {-kHalf, edge.y, -6}, edge + Vec3{kHalf, kTier.x, 0}, surfaces.barrier,
                mesh);
      add_block(frame, edge + Vec3{0.6 - kHalf, 0.3, 0}, edge + Vec3{kHalf - 0.6, 0.8, 0.45},
                bay % 2 == 0 ? surfaces.seats : surfaces.red, mesh);
    }
    for (const double x : {-kHalf, kHalf - 0.4})
      add_block(frame, {x, kDepth - 0.4, 0}, {x + 0.4, kDepth, kRoof}, surfaces.steel, mesh);
    add_block(frame, {-kHalf, 1, kRoof}, {kHalf, kDepth, kRoof + 0.4}, surfaces.white, mesh);
  }
}

}  // namespace

void add_track_furniture(const RoadLayout& road, Level& level) {
  if (!road.params->dressing) return;
  const DressingParams& dressing = *road.params->dressing;
  if (dressing.boards) add_braking_boards(road, level.decoration);
  if (!level.course || level.course->route != road.params->route.name ||
      level.course->checkpoints.empty())
    return;
  Course& course = *level.course;
  if (dressing.grid_boxes) {
    for (const SpawnPoint& spawn : course.grid) add_grid_box(road, spawn, level.decoration);
  }
  if (dressing.gantry) {
    course.has_gantries = true;
    add_gantry(road, course.checkpoints.front(), level);
    if (!road.closed()) add_gantry(road, course.checkpoints.back(), level);
  }
  if (dressing.grandstand) add_grandstand(road, course.checkpoints.front(), level.scenery);
}

}  // namespace switchback
