#include "common/content/gltf/model_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "common/content/gltf/convex_hull.h"
#include "common/content/gltf/side_profile.h"
#include "common/content/gltf/vehicle_meshes.h"
#include "common/content/text/text_file.h"
#include "common/core/assert.h"

namespace switchback {
namespace gltf {
namespace {

constexpr std::size_t kMaxModelTriangles = 2'000'000;
constexpr std::size_t kMaxModelParts = 100'000;  // each takes 600 bytes, however small
constexpr std::size_t kMaxSlicedHulls = 4;       // each hull costs time in every contact
constexpr double kMaxModelReach = kMaxLookReach - 1;

ModelCollision collision_of(const ModelParams& params) {
  return params.collision.value_or(params.collision_nodes.empty() ? ModelCollision::kBox
                                                                  : ModelCollision::kCompound);
}

std::vector<Problem> find_conflicts(const ModelParams& params, const VehicleParams& vehicle,
                                    const RestPose& rest_pose) {
  std::vector<Problem> problems;
  const auto refuse = [&](bool is_wrong, const char* key, std::string reason) {
    if (is_wrong) problems.push_back({std::string("model.") + key, std::move(reason)});
  };
  const ModelCollision collision = collision_of(params);
  refuse(params.forward && params.up &&
             dot(direction_of(*params.forward), direction_of(*params.up)) != 0,
         "forward", "lies along the same axis as up");
  refuse(collision != ModelCollision::kBox && !vehicle.body.convex.empty(), "collision",
         "and [[body.convex]] both give the collision shape; give one");
  refuse(collision == ModelCollision::kBox && !params.collision_nodes.empty(), "collision_nodes",
         "cannot go with collision = \"box\"");
  refuse(collision == ModelCollision::kCompound && params.collision_nodes.size() > kMaxConvexParts,
         "collision_nodes", fmt::format("a compound shape has at most {} hulls", kMaxConvexParts));
  const std::size_t wheels = params.wheels ? params.wheels->size() : 0;
  refuse(wheels > 0 && rest_pose.wheels.empty(), "wheel", "this kind of vehicle has no wheels");
  refuse(wheels > kMaxLookWheels, "wheel", fmt::format("the limit is {} wheels", kMaxLookWheels));
  return problems;
}

void add_triangle_points(const MeshParts& parts, double floor,
                         std::vector<TrianglePoints>& facets) {
  for (const MeshPart& part : parts) {
    for (const TriangleIndices& corners : part.triangles) {
      TrianglePoints& facet = facets.emplace_back();
      for (std::size_t i = 0; i < 3; ++i) {
        facet[i] = part.vertices[corners[i]].position;
        facet[i].z = std::max(facet[i].z, floor);
      }
    }
  }
}

// Each vertex once, in the order of the triangles.
void add_points(const MeshParts& parts, double floor, std::vector<Vec3>& points) {
  for (const MeshPart& part : parts) {
    std::vector<bool> is_added(part.vertices.size());
    for (const TriangleIndices& corners : part.triangles) {
      for (const std::uint32_t corner : corners) {
        if (is_added[corner]) continue;
        is_added[corner] = true;
        const Vec3& at = part.vertices[corner].position;
        points.push_back({at.x, at.y, std::max(at.z, floor)});
      }
    }
  }
}

std::vector<ConvexHull> collision_hulls(const VehicleMeshes& model, bool is_compound,
                                        const RestPose& rest_pose) {
  std::vector<Vec3> points;
  std::vector<ConvexHull> hulls;
  for (const MeshParts& collider : model.colliders) {
    add_points(collider, -Box::kFar, points);
    if (is_compound) hulls.push_back(simplified_hull(std::exchange(points, {}), kMaxConvexPoints));
  }
  if (!hulls.empty()) return hulls;
  std::vector<TrianglePoints> facets;
  // Like the box, it covers the wheels, which feel nothing from the side, and leaves the springs
  // their travel.
  const auto cover = [&](const MeshParts& parts) {
    const double floor = rest_pose.chassis.min.z;
    is_compound ? add_triangle_points(parts, floor, facets) : add_points(parts, floor, points);
  };
  if (model.colliders.empty()) {
    cover(model.body);
    for (const ModelWheel& wheel : model.wheels) cover(wheel.parts);
  }
  if (is_compound) return sliced_hulls(facets, kMaxSlicedHulls, kMaxConvexPoints);
  return {simplified_hull(std::move(points), kMaxConvexPoints)};
}

double reach_of(const VehicleMeshes& model) {
  Box bounds = bounds_of(model.body).with(bounds_of(model.rotor));
  for (const ModelWheel& wheel : model.wheels) bounds = bounds.with(bounds_of(wheel.parts));
  for (const MeshParts& collider : model.colliders) bounds = bounds.with(bounds_of(collider));
  const Vec3 reach = component_max(absolute(bounds.min), absolute(bounds.max));
  return std::max({reach.x, reach.y, reach.z});
}

std::string summary_of(const VehicleLook& look, const Basis& axes, double scale,
                       std::size_t hulls) {
  std::size_t corners = 0;
  const auto count = [&](const LookPart& part) {
    for (const LookMesh& mesh : part.meshes) corners += mesh.corners.size();
  };
  count(look.body);
  count(look.rotor);
  for (const LookWheel& wheel : look.wheels) count(wheel.part);
  return fmt::format(
      "with a model at scale {:.4g}, {} forward and {} up (triangles: {}, wheels: {}, textures: "
      "{}, "
      "hulls: {})",
      scale, axis_name(axes.forward), axis_name(axes.up), corners / 3, look.wheels.size(),
      look.textures.size(), hulls);
}

void bake(Scene scene, const ModelParams& params, const RestPose& rest_pose, VehicleParams& vehicle,
          ModelReport& report) {
  for (const std::string& warning : scene.warnings)
    report.omissions.push_back({"model.file", warning});
  VehicleMeshes model = classify_parts(scene, params, rest_pose.hints, report.problems);
  if (report.problems.empty() && model.body.empty()) {
    report.problems.push_back({"model.file", "nothing of the model is left to be its body"});
  }
  if (!report.problems.empty()) return;

  const double scale = fit(model, params, rest_pose);
  if (const double reach = reach_of(model); reach > kMaxModelReach) {
    report.problems.push_back(
        {"model.scale", fmt::format("the model reaches {:.4g} m from the vehicle's middle, and the "
                                    "limit is {} m; scale it down, or hide what is not the vehicle",
                                    reach, kMaxModelReach)});
    return;
  }
  report.size_mismatches = find_size_mismatches(model, params, rest_pose);
  if (const ModelCollision collision = collision_of(params); collision != ModelCollision::kBox) {
    for (ConvexHull& hull :
         collision_hulls(model, collision == ModelCollision::kCompound, rest_pose)) {
      vehicle.body.convex.push_back({std::move(hull.points)});
    }
  }
  const Basis axes = model.axes;
  const Vec3 hood_camera = params.hood_camera_m.value_or(hood_camera_on(model.body));
  auto look = std::make_shared<VehicleLook>(pack_look(std::move(model), scene.materials));
  look->generated_wheels = params.generated_wheels;
  look->paint = params.paint;
  look->hood_camera = hood_camera;
  report.problems = find_problems(*look);
  report.summary = summary_of(*look, axes, scale, vehicle.body.convex.size());
  vehicle.look = std::move(look);
}

}  // namespace

Scene read_vehicle_scene(const std::string& path, std::vector<std::string>* files) {
  return read_scene(path, {.max_triangles = kMaxModelTriangles,
                           .max_parts = kMaxModelParts,
                           .max_picture_texels = kMaxLookTexels,
                           .files = files});
}

}  // namespace gltf

ModelReport bake_model(const ModelParams& params, const std::string& vehicle_path,
                       VehicleParams& vehicle, std::vector<std::string>* files) {
  SB_ASSERT(find_problems(vehicle).empty());
  const gltf::RestPose rest_pose = gltf::rest_pose_of(vehicle);
  ModelReport report{gltf::find_conflicts(params, vehicle, rest_pose)};
  if (!report.problems.empty()) return report;
  try {
    gltf::bake(gltf::read_vehicle_scene(path_beside(vehicle_path, params.file), files), params,
               rest_pose, vehicle, report);
  } catch (const InputError& error) {
    report.problems.push_back({"model.file", error.what()});
  }
  return report;
}

}  // namespace switchback
