// Scales and moves a model onto the vehicle that its file describes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <ranges>
#include "common/content/gltf/side_profile.h"
#include "common/content/gltf/vehicle_meshes.h"
#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback::gltf {
namespace {

constexpr double kMismatchRatio = 1.2;  // the ratio of two sizes

Frame scaling(double scale, const Vec3& then_offset) {
  return {then_offset, {kForward * scale, kLeft * scale, kUp * scale}};
}

Box hubs_of(const VehicleMeshes& model) {
  Box hubs;
  for (const ModelWheel& wheel : model.wheels) hubs = hubs.with(bounds_of(wheel.parts).center());
  return hubs;
}

Box hubs_of(const RestPose& rest_pose) {
  Box hubs;
  for (const RestPose::Wheel& wheel : rest_pose.wheels) hubs = hubs.with(wheel.hub);
  return hubs;
}

bool has_wheel_sample(const VehicleMeshes& model, const RestPose& rest_pose) {
  return model.wheels.size() == 1 && rest_pose.wheels.size() > 1;
}

// A model's only wheel stands for each of the vehicle's, at its size and mirrored for the far side.
void copy_wheel(VehicleMeshes& model, const RestPose& rest_pose) {
  const ModelWheel sample = model.wheels.front();
  const Box bounds = bounds_of(sample.parts);
  const double own_side = bounds.center().y < -1e-3 ? -1 : 1;
  model.wheels.clear();
  for (const RestPose::Wheel& wheel : rest_pose.wheels) {
    const double scale = wheel.hub.z / std::max(bounds.half_size().z, 1e-9);
    const double mirror = own_side * sign(wheel.hub.y);
    Frame frame = scaling(scale, {});
    frame.axes.left.y *= mirror;
    frame.origin = wheel.hub + component_product(sample.offset, {1, mirror, 1}) -
                   frame.to_world(bounds.center());
    model.wheels.push_back({sample.name, sample.parts, {}, wheel.index});
    transform(model.wheels.back().parts, frame);
  }
}

}  // namespace

void transform_all(VehicleMeshes& model, const Frame& frame) {
  transform(model.body, frame);
  transform(model.rotor, frame);
  for (ModelWheel& wheel : model.wheels) transform(wheel.parts, frame);
  for (MeshParts& collider : model.colliders) transform(collider, frame);
}

RestPose rest_pose_of(const VehicleParams& params) {
  const VehicleModel vehicle(params);
  const Vec3 origin = to_body_frame(params.body, {});
  const Box& chassis = vehicle.spec().chassis;
  RestPose rest_pose{.chassis = {chassis.min - origin, chassis.max - origin}};
  rest_pose.hints = {.is_car = vehicle.spec().locomotion == Locomotion::kSteeredWheels,
                     .is_long = chassis.half_size().x > chassis.half_size().y};
  const auto& wheels = vehicle.spec().wheels;
  if (!wheels) return rest_pose;
  const WheelProbes probes = vehicle.resting_probes();
  for (std::size_t i = wheels->has_parking_leg ? 1 : 0; i < probes.size(); ++i) {
    const Vec3 top = probes[i].hard_point - origin;
    rest_pose.wheels.push_back({i, {top.x, top.y, probes[i].radius}});
  }
  rest_pose.hints.wheels = rest_pose.wheels.size();
  return rest_pose;
}

Vec3 direction_of(ModelAxis axis) {
  constexpr std::array kDirections{kLeft, -kLeft, kUp, -kUp, kForward, -kForward};
  return kDirections[static_cast<std::size_t>(axis)];
}

std::string_view axis_name(const Vec3& direction) {
  constexpr auto kNames = enum_names(ModelAxis{});
  const auto alignment = [&](std::size_t i) {
    return dot(direction, direction_of(static_cast<ModelAxis>(i)));
  };
  return kNames[std::ranges::max(std::views::iota(std::size_t{0}, kNames.size()), {}, alignment)];
}

double fit(VehicleMeshes& model, const ModelParams& params, const RestPose& rest_pose) {
  const bool has_wheels = !model.wheels.empty() && !has_wheel_sample(model, rest_pose);
  const Box body = bounds_of(model.body);
  double ground = has_wheels ? Box::kFar : body.min.z;
  for (std::size_t i = 0; has_wheels && i < model.wheels.size(); ++i) {
    ground = std::min(ground, bounds_of(model.wheels[i].parts).min.z);
  }

  // Axles go onto axles, and failing that the body goes onto the chassis.
  const Box from = has_wheels ? hubs_of(model) : body;
  const Box to = has_wheels ? hubs_of(rest_pose) : rest_pose.chassis;
  const bool has_wheelbase = from.half_size().x > 0.1 * body.half_size().x &&
                             to.half_size().x > 0.1 * rest_pose.chassis.half_size().x;
  const double scale = params.scale.value_or(
      has_wheelbase ? to.half_size().x / from.half_size().x
                    : rest_pose.chassis.half_size().x / std::max(body.half_size().x, 1e-9));
  const bool stands_clear = !has_wheels && (params.generated_wheels || !model.wheels.empty());
  const Vec3 target{to.center().x, to.center().y, stands_clear ? rest_pose.chassis.min.z : 0};
  const Vec3 anchor{from.center().x, from.center().y, ground};
  transform_all(model, scaling(scale, target - anchor * scale + params.offset_m));

  if (has_wheel_sample(model, rest_pose)) {
    copy_wheel(model, rest_pose);
    return scale;
  }
  for (ModelWheel& wheel : model.wheels) {
    // The model's own offset leaves the wheels on the ground.
    transform(wheel.parts, {wheel.offset - params.offset_m});
    const Vec2 hub = bounds_of(wheel.parts).center().xy();
    wheel.follows = std::ranges::min(rest_pose.wheels, {}, [&](const RestPose::Wheel& own) {
                      return length(own.hub.xy() - hub);
                    }).index;
  }
  return scale;
}

std::vector<Problem> find_size_mismatches(const VehicleMeshes& model, const ModelParams& params,
                                          const RestPose& rest_pose) {
  std::vector<Problem> size_mismatches;
  const auto compare = [&](const char* noun, double drawn, double simulated, const char* key) {
    if (std::max(drawn, simulated) <= kMismatchRatio * std::min(drawn, simulated) + 0.02) return;
    size_mismatches.push_back(
        {"model", fmt::format("its {} is {:.2f} m, and the vehicle's is {:.2f} m, by {}", noun,
                              drawn, simulated, key)});
  };
  const SideProfile profile(model.body);
  const Box& body = profile.bounds;
  if (body.half_size().y > kMismatchRatio * body.half_size().x &&
      rest_pose.chassis.half_size().y < rest_pose.chassis.half_size().x) {
    return {{"model.forward", "the model is wider than it is long, so it may face sideways"}};
  }
  if (!model.wheels.empty()) {
    const Vec3 drawn = hubs_of(model).half_size() * 2;
    const Vec3 simulated = hubs_of(rest_pose).half_size() * 2;
    const ModelWheel& first = model.wheels.front();
    const auto followed =
        std::ranges::find(rest_pose.wheels, first.follows, &RestPose::Wheel::index);
    compare("wheelbase", drawn.x, simulated.x, "axle.x_m");
    compare("track", drawn.y, simulated.y, "axle.track_m");
    compare("wheel radius", bounds_of(first.parts).half_size().z, followed->hub.z, "tire.radius_m");
  } else if (!rest_pose.wheels.empty() && !params.wheels && !params.generated_wheels) {
    size_mismatches.push_back(
        {"model",
         "nothing in it is shaped and placed like a wheel, so none will turn; name "
         "them in [[model.wheel]], or set generated_wheels = true"});
  }
  double half_width = profile.half_width_without_mirrors();
  for (const ModelWheel& wheel : model.wheels)
    half_width = std::max(half_width, bounds_of(wheel.parts).max.y - body.center().y);
  compare("length", 2 * body.half_size().x, 2 * rest_pose.chassis.half_size().x, "body.size_m");
  compare("width", 2 * half_width, 2 * rest_pose.chassis.half_size().y, "body.size_m");
  compare("height", profile.roof(), rest_pose.chassis.max.z, "body.size_m");
  return size_mismatches;
}

}  // namespace switchback::gltf
