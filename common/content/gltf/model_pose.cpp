#include "common/content/gltf/model_pose.h"

#include <algorithm>
#include <cmath>

#include "common/content/gltf/model_front.h"
#include "common/core/rotation.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

Basis facing(const Vec3& forward, const Vec3& up) { return {forward, cross(up, forward), up}; }

// The rotation that takes `axes` to x, y and z.
Frame onto_xyz(const Basis& axes) {
  return {{}, {axes.to_local(kForward), axes.to_local(kLeft), axes.to_local(kUp)}};
}

// The ways that the keys leave open. The first has glTF's +y up and +z forward, or else the -y of
// the tools that have z up.
std::vector<Basis> possible_axes(const ModelParams& params) {
  std::vector<Basis> found;
  for (const Vec3& up : {kUp, kForward, -kForward, kLeft, -kLeft, -kUp}) {
    if (params.up && up != direction_of(*params.up)) continue;
    const Basis usual = facing(up.x == 0 ? kForward : -kUp, up);
    if (!params.forward) {
      found.insert(found.end(), {usual, facing(usual.left, up)});
    } else if (const Vec3 forward = direction_of(*params.forward); dot(forward, up) == 0) {
      found.push_back(facing(forward, up));
    }
  }
  return found;
}

// The turn about `axes.up`, within 45°, after which the parts are thinnest from side to side. It is
// 0 unless that leaves less than `share` of their width.
double thinnest_turn(const MeshParts& parts, const Basis& axes, double share) {
  constexpr std::size_t kMaxSamples = 4000;
  std::size_t count = 0;
  for (const MeshPart& part : parts) count += part.vertices.size();
  std::vector<Vec2> samples;
  std::size_t number = 0;
  for (const MeshPart& part : parts) {
    for (const Vertex& vertex : part.vertices) {
      if (number++ % (count / kMaxSamples + 1) == 0)
        samples.push_back(axes.to_local(vertex.position).xy());
    }
  }
  const auto width_at = [&](double turn) {
    const Vec2 left{-std::sin(turn), std::cos(turn)};
    const auto [low, high] =
        std::ranges::minmax(samples, {}, [&](Vec2 at) { return dot(at, left); });
    return dot(high - low, left);
  };
  double best = 0;
  double least = share * width_at(0);
  for (int step = -180; step <= 180; ++step) {
    const double turn = radians(step / 4.0);
    if (const double width = width_at(turn); width < least) {
      least = width;
      best = turn;
    }
  }
  return best;
}

void drop_ground_sheets(MeshParts& parts, const Basis& axes) {
  const auto bounds = [&](const MeshPart& part) {
    return local_bounds({{}, axes}, bounds_of({&part, 1}));
  };
  const auto is_flat = [](const Box& box) {
    return box.half_size().z < 0.05 * std::min(box.half_size().x, box.half_size().y);
  };
  Box rest;
  for (const MeshPart& part : parts) {
    if (const Box own = bounds(part); !is_flat(own)) rest = rest.with(own);
  }
  if (rest.min.z > rest.max.z) return;
  std::erase_if(parts, [&](const MeshPart& part) {
    const Box own = bounds(part);
    const Vec2 share{own.half_size().x / rest.half_size().x,
                     own.half_size().y / rest.half_size().y};
    return is_flat(own) && own.max.z < mix(rest.min.z, rest.max.z, 0.05) &&
           std::min(share.x, share.y) > 0.9 && share.x * share.y > 1.05;
  });
}

// `axes` are in the model's present coordinates.
void turn_onto_xyz(VehicleMeshes& model, const Basis& axes) {
  transform_all(model, onto_xyz(axes));
  model.axes = (Frame{{}, model.axes} * Frame{{}, axes}).axes;
}

// The angle of the line from the middle of the rear wheels to that of the front ones, if they are
// in pairs and it is slight.
double slight_yaw_of(const std::vector<ModelWheel>& wheels) {
  constexpr double kNegligible = radians(0.2);
  constexpr double kMaxYaw = radians(8);
  if (wheels.size() < 4 || wheels.size() % 2 != 0) return 0;
  std::vector<Vec2> hubs;
  hubs.reserve(wheels.size());
  for (const ModelWheel& wheel : wheels) hubs.push_back(bounds_of(wheel.parts).center().xy());
  std::ranges::sort(hubs, {}, &Vec2::x);
  const Vec2 ahead = hubs.end()[-1] + hubs.end()[-2] - hubs[0] - hubs[1];
  const double yaw = std::atan2(ahead.y, ahead.x);
  return std::abs(yaw) > kNegligible && std::abs(yaw) < kMaxYaw ? yaw : 0;
}

void straighten(ModelWheel& wheel) {
  const double turn = thinnest_turn(wheel.parts, {}, 0.9);
  if (turn == 0) return;
  const Vec3 hub = bounds_of(wheel.parts).center();
  const Basis back = basis_of(from_rotation_vector(kUp * -turn));
  transform(wheel.parts, {hub - back.to_world(hub), back});
  wheel.was_steered = true;
}

}  // namespace

void square_up(VehicleMeshes& model, const ModelParams& params) {
  const std::vector<Basis> possible = possible_axes(params);
  for (const Basis& axes : possible) drop_ground_sheets(model.body, axes);
  if (params.forward) return;
  const Box bounds = bounds_of(model.body);
  const auto half_width = [&](const Basis& axes) {
    return std::abs(dot(bounds.half_size(), axes.left));
  };
  const Basis& narrow =
      half_width(possible[1]) < half_width(possible[0]) ? possible[1] : possible[0];
  if (const double turn = thinnest_turn(model.body, narrow, 0.85); turn != 0)
    turn_onto_xyz(model, basis_of(from_rotation_vector(narrow.up * turn)));
}

Stance find_stance(const MeshParts& parts, const WheelFinder* finder, const ModelParams& params,
                   const ModelHints& hints) {
  constexpr double kClearlyLonger = 1.2;
  std::vector<Basis> possible = possible_axes(params);
  const Vec3 half = local_bounds({{}, possible.front()}, bounds_of(parts)).half_size();
  if (!params.forward && hints.is_long && half.y > kClearlyLonger * half.x)
    std::swap(possible[0], possible[1]);
  Stance best{possible.front()};
  if (finder == nullptr) return best;
  // No car is taller than it is long. With no wheels to say more, it has z up.
  if (hints.is_car && !params.up && !params.forward &&
      half.z > kClearlyLonger * std::max(half.x, half.y))
    best.axes = possible[2];
  // Stray round things must not tip it over.
  const std::size_t enough_to_tip = std::min<std::size_t>(hints.wheels, 3);
  for (const Basis& axes : possible) {
    std::vector<WheelShape> wheels = finder->standing_wheels(axes);
    const bool tips = axes.up != possible.front().up;
    if (wheels.size() > best.wheels.size() && (!tips || wheels.size() >= enough_to_tip))
      best = {axes, std::move(wheels)};
  }
  for (const Basis& axes : possible) {
    if (best.wheels.size() >= std::clamp<std::size_t>(hints.wheels, 1, 4)) break;
    if (axes.up != (best.wheels.empty() ? possible.front() : best.axes).up) continue;
    if (auto wheels = finder->named_wheels(axes); wheels.size() > best.wheels.size())
      best = {axes, std::move(wheels)};
  }
  if (hints.is_car && finder->are_wheel_wells(best.wheels, best.axes)) best.wheels.clear();
  return best;
}

void face_forward(VehicleMeshes& model, const Basis& axes, const Scene& scene,
                  const ModelParams& params, const ModelHints& hints) {
  turn_onto_xyz(model, axes);
  if (const double yaw = slight_yaw_of(model.wheels); yaw != 0 && hints.is_car && !params.forward)
    turn_onto_xyz(model, basis_of(from_rotation_vector(kUp * yaw)));
  for (ModelWheel& wheel : model.wheels) straighten(wheel);
  if (params.forward || model.body.empty()) return;
  // glTF asks that a model face +z, and a mere hint does not outweigh that.
  const double convention = axes.forward == kForward && axes.up == kUp ? 0.6 : 0;
  if (evidence_of_facing_x(model, scene, hints.is_car) + convention < 0)
    turn_onto_xyz(model, facing(-kForward, kUp));
}

}  // namespace switchback::gltf
