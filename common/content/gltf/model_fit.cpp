#include "common/content/gltf/model_fit.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback::gltf {
namespace {

constexpr double kNoticeable = 1.2;  // the ratio of two sizes

Frame scaling(double scale, const Vec3& then_offset) {
  return {then_offset, {kForward * scale, kLeft * scale, kUp * scale}};
}

void transform_all(Parts& parts, const Frame& frame) {
  for (Part& part : parts) transform(part, frame);
}

void transform_all(SortedModel& model, const Frame& frame) {
  transform_all(model.body, frame);
  transform_all(model.rotor, frame);
  for (ModelWheel& wheel : model.wheels) transform_all(wheel.parts, frame);
  for (Parts& collider : model.colliders) transform_all(collider, frame);
}

Box hubs_of(const SortedModel& model) {
  Box hubs;
  for (const ModelWheel& wheel : model.wheels) hubs = hubs.with(bounds_of(wheel.parts).center());
  return hubs;
}

Box hubs_of(const Stance& stance) {
  Box hubs;
  for (const Stance::Wheel& wheel : stance.wheels) hubs = hubs.with(wheel.hub);
  return hubs;
}

bool has_wheel_sample(const SortedModel& model, const Stance& stance) {
  return model.wheels.size() == 1 && stance.wheels.size() > 1;
}

// A model's only wheel stands for each of the vehicle's, at its size and mirrored for the far side.
void copy_wheel(SortedModel& model, const Stance& stance) {
  const ModelWheel sample = model.wheels.front();
  const Box bounds = bounds_of(sample.parts);
  const double own_side = bounds.center().y < -1e-3 ? -1 : 1;
  model.wheels.clear();
  for (const Stance::Wheel& wheel : stance.wheels) {
    const double scale = wheel.hub.z / std::max(bounds.half_size().z, 1e-9);
    const double mirror = own_side * sign(wheel.hub.y);
    Frame frame = scaling(scale, {});
    frame.axes.left.y *= mirror;
    frame.origin =
        wheel.hub + times(sample.offset, {1, mirror, 1}) - frame.to_world(bounds.center());
    model.wheels.push_back({sample.name, sample.parts, {}, wheel.index});
    transform_all(model.wheels.back().parts, frame);
  }
}

}  // namespace

Stance stance_of(const VehicleParams& params) {
  const VehicleModel vehicle(params);
  const Vec3 origin = to_body_frame(params.body, {});
  const Box& chassis = vehicle.outline().chassis;
  Stance stance{.chassis = {chassis.min - origin, chassis.max - origin}};
  const auto& wheels = vehicle.outline().wheels;
  if (!wheels) return stance;
  const Probes probes = vehicle.resting_probes();
  for (std::size_t i = wheels->has_parking_leg ? 1 : 0; i < probes.size(); ++i) {
    const Vec3 top = probes[i].hard_point - origin;
    stance.wheels.push_back({i, {top.x, top.y, probes[i].radius}});
  }
  return stance;
}

Vec3 direction_of(ModelAxis axis) {
  constexpr std::array kDirections{kLeft, -kLeft, kUp, -kUp, kForward, -kForward};
  return kDirections[static_cast<std::size_t>(axis)];
}

double fit(SortedModel& model, const ModelParams& params, const Vec3& forward,
           const Stance& stance) {
  transform_all(model, {{}, {{forward.x, -forward.y, 0}, {forward.y, forward.x, 0}, kUp}});
  const bool has_wheels = !model.wheels.empty() && !has_wheel_sample(model, stance);
  const Box body = bounds_of(model.body);
  double ground = has_wheels ? Box::kFar : body.min.z;
  for (std::size_t i = 0; has_wheels && i < model.wheels.size(); ++i) {
    ground = std::min(ground, bounds_of(model.wheels[i].parts).min.z);
  }

  // Axles go onto axles, and failing that the body goes onto the chassis.
  const Box from = has_wheels ? hubs_of(model) : body;
  const Box to = has_wheels ? hubs_of(stance) : stance.chassis;
  const bool has_wheelbase = from.half_size().x > 0.1 * body.half_size().x &&
                             to.half_size().x > 0.1 * stance.chassis.half_size().x;
  const double scale = params.scale.value_or(
      has_wheelbase ? to.half_size().x / from.half_size().x
                    : stance.chassis.half_size().x / std::max(body.half_size().x, 1e-9));
  const bool stands_clear = !has_wheels && (params.generated_wheels || !model.wheels.empty());
  const Vec3 target{to.center().x, to.center().y, stands_clear ? stance.chassis.min.z : 0};
  const Vec3 anchor{from.center().x, from.center().y, ground};
  transform_all(model, scaling(scale, target - anchor * scale + params.offset_m));

  if (has_wheel_sample(model, stance)) {
    copy_wheel(model, stance);
    return scale;
  }
  for (ModelWheel& wheel : model.wheels) {
    // The model's own offset leaves the wheels on the ground.
    transform_all(wheel.parts, {wheel.offset - params.offset_m});
    const Vec2 hub = bounds_of(wheel.parts).center().xy();
    wheel.follows = std::ranges::min(stance.wheels, {}, [&](const Stance::Wheel& own) {
                      return length(own.hub.xy() - hub);
                    }).index;
  }
  return scale;
}

std::vector<Problem> find_misfits(const SortedModel& model, const ModelParams& params,
                                  const Stance& stance) {
  std::vector<Problem> misfits;
  const auto compare = [&](const char* noun, double drawn, double simulated, const char* key) {
    if (std::max(drawn, simulated) <= kNoticeable * std::min(drawn, simulated) + 0.02) return;
    misfits.push_back(
        {"model", fmt::format("its {} is {:.2f} m, and the vehicle's is {:.2f} m, by {}", noun,
                              drawn, simulated, key)});
  };
  const Box body = bounds_of(model.body);
  if (body.half_size().y > kNoticeable * body.half_size().x &&
      stance.chassis.half_size().y < stance.chassis.half_size().x) {
    return {{"model.forward", "the model is wider than it is long, so it may face sideways"}};
  }
  if (!model.wheels.empty()) {
    const Vec3 drawn = hubs_of(model).half_size() * 2;
    const Vec3 simulated = hubs_of(stance).half_size() * 2;
    const ModelWheel& first = model.wheels.front();
    const auto followed = std::ranges::find(stance.wheels, first.follows, &Stance::Wheel::index);
    compare("wheelbase", drawn.x, simulated.x, "axle.x_m");
    compare("track", drawn.y, simulated.y, "axle.track_m");
    compare("wheel radius", bounds_of(first.parts).half_size().z, followed->hub.z, "tire.radius_m");
  } else if (!stance.wheels.empty() && !params.wheels && !params.generated_wheels) {
    misfits.push_back({"model",
                       "no node is named and shaped like a wheel, so none will turn; name "
                       "them in [[model.wheel]], or set generated_wheels = true"});
  }
  if (!params.collision && params.collision_nodes.empty()) {
    compare("length", 2 * body.half_size().x, 2 * stance.chassis.half_size().x, "body.size_m");
    compare("width", 2 * body.half_size().y, 2 * stance.chassis.half_size().y, "body.size_m");
    compare("height", body.max.z, stance.chassis.max.z, "body.size_m");
  }
  return misfits;
}

}  // namespace switchback::gltf
