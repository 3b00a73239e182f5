#include "tests/unit/gltf/car_models.h"

#include <fmt/core.h>

#include <cmath>

#include "common/core/scalar.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback {
namespace {

using Corners = std::vector<Vec3>;  // three to a triangle

constexpr double kHalfWidth = 0.88;
constexpr double kSill = 0.25;

// The top of its side view, from the nose back.
std::vector<Vec2> outline_of(CarBody body) {
  switch (body) {
    case CarBody::kSedan:
      return {{0, 0.7}, {-1.3, 0.92}, {-2, 1.42}, {-3.2, 1.42}, {-3.8, 1}, {-4.6, 0.96}};
    case CarBody::kVan:
      return {{0, 0.9}, {-0.7, 1.15}, {-1.4, 1.95}, {-4.8, 1.95}};
    case CarBody::kPickup:
      return {{0, 1}, {-1.3, 1.12}, {-1.8, 1.8}, {-2.9, 1.8}, {-2.95, 1.12}, {-5.2, 1.12}};
    case CarBody::kFlatbed:
      return {{0, 1.4}, {-0.25, 2.3}, {-1.6, 2.3}, {-1.65, 1}, {-6.2, 1}};
  }
  return {};
}

void add_quad(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, Corners& corners) {
  corners.insert(corners.end(), {a, b, c, a, c, d});
}

Corners body_of(CarBody body) {
  std::vector<Vec2> top = outline_of(body);
  top.insert(top.begin(), {0, kSill});
  top.insert(top.end(), {{top.back().x, kSill}, {0, kSill}});
  Corners corners;
  const auto at = [](Vec2 point, double side) { return Vec3{point.x, side * kHalfWidth, point.y}; };
  for (std::size_t i = 1; i < top.size(); ++i) {
    const Vec2 from = top[i - 1];
    const Vec2 to = top[i];
    add_quad(at(from, -1), at(from, 1), at(to, 1), at(to, -1), corners);
    if (from.y == kSill || to.y == kSill) continue;
    add_quad(at(from, 1), at({from.x, kSill}, 1), at({to.x, kSill}, 1), at(to, 1), corners);
    add_quad(at(to, -1), at({to.x, kSill}, -1), at({from.x, kSill}, -1), at(from, -1), corners);
  }
  return corners;
}

// About y. Each point of the profile is a place along that and a radius. Four sides make a square.
Corners lathed(const std::vector<Vec2>& profile, const Pose& pose, int sides, int drawn_sides) {
  const auto at = [&](Vec2 point, int side) {
    const double angle = 2 * kPi * (side % sides + (sides == 4 ? 0.5 : 0)) / sides;
    const double radius = point.y * (sides == 4 ? std::sqrt(2) : 1);
    return pose.frame().to_world({radius * std::cos(angle), point.x, radius * std::sin(angle)});
  };
  Corners corners;
  for (std::size_t i = 1; i < profile.size(); ++i) {
    for (int side = 0; side < drawn_sides; ++side) {
      add_quad(at(profile[i - 1], side), at(profile[i], side), at(profile[i], side + 1),
               at(profile[i - 1], side + 1), corners);
    }
  }
  return corners;
}

// A tire, and a hubcap that is not joined to it.
Corners wheel_of(const Pose& pose, int sides) {
  constexpr double kR = CarModel::kRadius;
  Corners corners = lathed({{-0.11, 0}, {-0.11, kR}, {0.11, kR}, {0.11, 0}}, pose, sides, sides);
  const Corners cap = lathed({{-0.13, 0.01}, {-0.12, 0.2}, {0.12, 0.2}, {0.13, 0.01}}, pose, 8, 8);
  corners.insert(corners.end(), cap.begin(), cap.end());
  return corners;
}

Corners treaded_wheel_of(const Vec3& hub) {
  Corners corners = lathed({{-0.12, 0}, {-0.12, 0.31}, {0.12, 0.31}, {0.12, 0}}, {hub}, 16, 16);
  for (int i = 0; i < 12; ++i) {
    const Vec3 out{std::cos(kPi * i / 6), 0, std::sin(kPi * i / 6)};
    const Vec3 top = hub + out * CarModel::kRadius;
    const Vec3 foot = hub + out * 0.3;
    add_quad(foot + kLeft * 0.1, top + kLeft * 0.1, top - kLeft * 0.1, foot - kLeft * 0.1, corners);
  }
  return corners;
}

Corners axle_of(double x) {
  constexpr double kR = CarModel::kRadius;
  constexpr double kOuter = CarModel::kTrack / 2 + 0.11;
  constexpr double kInner = CarModel::kTrack / 2 - 0.11;
  return lathed({{-kOuter, 0},
                 {-kOuter, kR},
                 {-kInner, kR},
                 {-kInner, 0.05},
                 {kInner, 0.05},
                 {kInner, kR},
                 {kOuter, kR},
                 {kOuter, 0}},
                {{x, 0, kR}}, 16, 16);
}

struct NamedCorners {
  std::string name;
  Corners corners;
};

std::vector<NamedCorners> pieces_of(const CarModel& car) {
  using enum WheelLayout;
  std::vector<NamedCorners> pieces{{"Cube", body_of(car.body)}};
  const bool is_square = car.layout == kNamedMeshes || car.layout == kOneMisnamed;
  const bool is_named = is_square || car.layout == kNamedNodes;
  for (const double x : car.axles()) {
    if (car.layout == kAxleNodes) {
      pieces.push_back({"Wheels", axle_of(x)});
      continue;
    }
    for (const double side : {-1, 1}) {
      const Vec3 hub{x, side * CarModel::kTrack / 2, CarModel::kRadius};
      const double steer = car.layout == kSteered && x == car.axles().front() ? radians(25) : 0;
      pieces.push_back({is_named ? "wheel" : "Cylinder",
                        wheel_of({hub, from_rotation_vector(kUp * steer)}, is_square ? 4 : 16)});
      if (car.layout == kLettered)
        pieces.back().name = fmt::format("Wheel_{:c}", static_cast<int>('A' + pieces.size() - 2));
      if (car.layout == kTreadBlocks) pieces.back().corners = treaded_wheel_of(hub);
      if (car.layout == kSteered)
        pieces.push_back({"wheel trim", lathed({{-0.1, 0.42}, {0.1, 0.42}}, {hub}, 16, 8)});
    }
  }
  if (car.layout == kOneMisnamed) pieces[2].name = "Cube.004";
  if (car.layout == kSteered) pieces.push_back({"Cylinder", wheel_of({{-2.3, 0, 0.75}}, 16)});
  for (; car.layout == kOneMesh && pieces.size() > 1; pieces.pop_back())
    pieces[0].corners.insert(pieces[0].corners.end(), pieces.back().corners.begin(),
                             pieces.back().corners.end());
  if (car.layout == kOnPlinth) {
    pieces.push_back(
        {"Plinth", lathed({{-0.1, 0}, {-0.1, 4}, {0.1, 4}, {0.1, 0}},
                          {{-2.5, 0, -0.1}, from_rotation_vector(kForward * (kPi / 2))}, 8, 8)});
  }
  if (car.layout == kSteered && dot(car.axes.up, kUp) > 0.99)
    add_quad({1, -2, 0}, {1, 2, 0}, {-8, 2, 0}, {-8, -2, 0},
             pieces.emplace_back(NamedCorners{"Plane"}).corners);
  return pieces;
}

}  // namespace

std::vector<double> CarModel::axles() const {
  if (body == CarBody::kFlatbed) return {-1, -4.1, -5};
  return {-0.88, body == CarBody::kSedan ? -3.6 : body == CarBody::kVan ? -3.85 : -4.05};
}

double CarModel::length() const { return -outline_of(body).back().x; }

std::string CarModel::glb() const {
  GltfBuilder file;
  for (NamedCorners& piece : pieces_of(*this)) {
    for (Vec3& corner : piece.corners) corner = axes.to_world(corner + Vec3{1, 0.3, -2}) * unit;
    if (layout != WheelLayout::kNamedMeshes) {
      file.triangles(piece.name, piece.corners);
      continue;
    }
    std::vector<float> positions;
    for (const Vec3& at : piece.corners) {
      for (const double value : {at.y, at.z, at.x}) positions.push_back(static_cast<float>(value));
    }
    file.node(
        "",
        file.add(
            "meshes",
            fmt::format(R"({{"name": "{}", "primitives": [{{"attributes": {{"POSITION": {}}}}}]}})",
                        piece.name, file.floats(positions, 3))));
  }
  return file.glb();
}

}  // namespace switchback
