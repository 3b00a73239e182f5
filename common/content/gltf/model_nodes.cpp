// Classifies a vehicle model's parts by their nodes, as body, wheels, rotor or collision shapes.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/content/gltf/model_pose.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/gltf/vehicle_meshes.h"
#include "common/content/text/name_words.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

// For each node, the nearest at or above it that is marked, if any.
using MatchingAncestors = std::vector<std::optional<std::size_t>>;

template <class Marks>
MatchingAncestors matching_ancestors(const Scene& scene, const Marks& marks) {
  MatchingAncestors ancestors(scene.nodes.size());
  for (std::size_t i = 0; i < ancestors.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (marks(i)) {
      ancestors[i] = i;
    } else if (node.parent) {
      ancestors[i] = ancestors[*node.parent];
    }
  }
  return ancestors;
}

// The nodes of that name, with all under them.
MatchingAncestors find_named(const Scene& scene, const std::string& name, const std::string& key,
                             std::vector<Problem>& problems) {
  MatchingAncestors ancestors =
      matching_ancestors(scene, [&](std::size_t i) { return scene.nodes[i].name == name; });
  if (std::ranges::count(scene.nodes, name, &Node::name) == 0) {
    problems.push_back({key, fmt::format("the model has no node {}; {}", in_quotes(name),
                                         suggest_name(name, names_of(scene.nodes)))});
  }
  return ancestors;
}

// Moves out the parts of the nodes that `wanted` holds for.
template <class Wanted>
MeshParts take(MeshParts& parts, const Wanted& wanted) {
  MeshParts taken;
  MeshParts left;
  for (MeshPart& part : parts) (wanted(part.node) ? taken : left).push_back(std::move(part));
  parts = std::move(left);
  return taken;
}

MeshParts take_named(const Scene& scene, MeshParts& parts, const std::string& name,
                     const std::string& key, std::vector<Problem>& problems) {
  const std::size_t before = problems.size();
  const MatchingAncestors ancestors = find_named(scene, name, key, problems);
  MeshParts taken = take(parts, [&](std::size_t node) { return ancestors[node].has_value(); });
  if (taken.empty() && problems.size() == before) {
    problems.push_back(
        {key, fmt::format("the node {} has no triangles, or another key has taken them",
                          in_quotes(name))});
  }
  return taken;
}

// Takes the wheels from the body, and returns the axes that it stands along.
Basis take_wheels(const Scene& scene, const ModelParams& params, const ModelHints& hints,
                  VehicleMeshes& meshes, std::vector<Problem>& problems) {
  if (hints.wheels == 0) return find_stance(meshes.body, nullptr, params, hints).axes;
  const std::vector<ModelWheelParams> listed =
      params.wheels.value_or(std::vector<ModelWheelParams>());
  std::vector<bool> is_listed;
  is_listed.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes)
    is_listed.push_back(std::ranges::count(listed, node.name, &ModelWheelParams::node) > 0);
  const WheelFinder finder(scene, meshes.body, is_listed);
  const Stance stance = find_stance(meshes.body, &finder, params, hints);
  if (!params.wheels) meshes.wheels = finder.take(stance.wheels, stance.axes, meshes.body);
  for (const ModelWheelParams& wheel : listed) {
    const std::string key = fmt::format("model.wheel[{}].node", meshes.wheels.size());
    meshes.wheels.push_back(
        {wheel.node, take_named(scene, meshes.body, wheel.node, key, problems), wheel.offset_m});
  }
  return stance.axes;
}

bool is_named_like_a_collider(const std::string& name) {
  return has_word(name, {"collision", "collider", "colonly", "convcolonly", "ucx"});
}

}  // namespace

std::string full_name(const Scene& scene, std::size_t node) {
  constexpr std::size_t kMaxNameBytes = 64;
  const Node& own = scene.nodes[node];
  return fmt::format("{} {} {}", own.name.substr(0, kMaxNameBytes), own.mesh_name,
                     own.parent ? scene.nodes[*own.parent].name.substr(0, kMaxNameBytes) : "");
}

VehicleMeshes classify_parts(Scene& scene, const ModelParams& params, const ModelHints& hints,
                             std::vector<Problem>& problems) {
  VehicleMeshes meshes;
  MeshParts& parts = scene.parts;
  for (std::size_t i = 0; i < params.collision_nodes.size(); ++i) {
    const std::string& name = params.collision_nodes[i];
    const MeshParts& own = meshes.colliders.emplace_back(
        take_named(scene, parts, name, fmt::format("model.collision_nodes[{}]", i), problems));
    if (!is_named_like_a_collider(name)) parts.insert(parts.end(), own.begin(), own.end());
  }
  for (std::size_t i = 0; i < params.hide.size(); ++i) {
    const MatchingAncestors ancestors =
        find_named(scene, params.hide[i], fmt::format("model.hide[{}]", i), problems);
    take(parts, [&](std::size_t node) { return ancestors[node].has_value(); });
  }
  take(parts, [&](std::size_t node) { return is_named_like_a_collider(scene.nodes[node].name); });
  remove_transparent_triangles(scene);
  if (params.rotor) meshes.rotor = take_named(scene, parts, *params.rotor, "model.rotor", problems);
  meshes.body = std::move(parts);
  if (meshes.body.empty()) return meshes;
  if (hints.is_car) square_up(meshes, params);
  const Basis axes = take_wheels(scene, params, hints, meshes, problems);
  if (problems.empty()) face_forward(meshes, axes, scene, params, hints);
  return meshes;
}

}  // namespace switchback::gltf
