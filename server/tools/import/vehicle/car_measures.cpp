#include "server/tools/import/vehicle/car_measures.h"

#include <algorithm>
#include <cmath>

#include "common/content/gltf/side_profile.h"

namespace switchback::importer {
namespace {

// In the proportions of a sedan, under its body.
std::vector<Box> guessed_wheels(const Box& body, double half_width) {
  const double radius = 0.145 * body.half_size().x;
  std::vector<Box> wheels;
  for (const double x : {0.62, -0.58}) {
    for (const double y : {0.86, -0.86}) {
      const Vec3 hub{body.center().x + x * body.half_size().x, body.center().y + y * half_width,
                     body.min.z + 0.5 * radius};
      wheels.push_back(Box::around(hub, Vec3{1, 0.33, 1} * radius));
    }
  }
  return wheels;
}

}  // namespace

CarMeasures measure_car(const gltf::VehicleMeshes& model) {
  const gltf::SideProfile profile(model.body);
  const Box& body = profile.bounds;
  double half_width = profile.half_width_without_mirrors();
  std::vector<Box> wheels;
  wheels.reserve(model.wheels.size());
  for (const gltf::ModelWheel& wheel : model.wheels) wheels.push_back(gltf::bounds_of(wheel.parts));
  if (wheels.size() < 2) wheels = guessed_wheels(body, half_width);
  std::ranges::sort(wheels, {}, [](const Box& wheel) { return -wheel.center().x; });

  CarMeasures car;
  std::vector<Box> hubs;  // of each axle
  Box all;
  for (const Box& wheel : wheels) {
    if (hubs.empty() || hubs.back().max.x - wheel.center().x > wheel.half_size().x)
      hubs.emplace_back();
    hubs.back() = hubs.back().with(wheel.center());
    all = all.with(wheel);
    car.wheel_radius += wheel.half_size().z / static_cast<double>(wheels.size());
    car.wheel_width += 2 * wheel.half_size().y / static_cast<double>(wheels.size());
  }
  double mean = 0;
  for (const Box& axle : hubs) mean += axle.center().x / static_cast<double>(hubs.size());
  for (const Box& axle : hubs)
    car.axles.push_back({axle.center().x - mean, 2 * axle.half_size().y});
  half_width = std::max(half_width, all.half_size().y);
  all = all.with(Box{{body.min.x, 0, all.min.z}, {body.max.x, 0, profile.roof()}});
  car.size = {2 * all.half_size().x, 2 * half_width, 2 * all.half_size().z};
  car.clearance = body.min.z - all.min.z;
  return car;
}

}  // namespace switchback::importer
