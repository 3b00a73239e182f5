// Classifies a vehicle model's parts by their nodes, as body, wheels, rotor or collision shapes.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/content/gltf/triangle_color.h"
#include "common/content/gltf/vehicle_meshes.h"
#include "common/content/text/name_words.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

constexpr double kMinRoundness = 0.8;  // a wheel's lesser diameter over its greater
constexpr std::size_t kMaxWheelCandidates = 1024;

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

bool is_round(const Box& bounds) {
  const Vec3 half = bounds.half_size();
  const auto near_height = [&](double other) {
    return std::min(other, half.z) > kMinRoundness * std::max(other, half.z);
  };
  return near_height(std::max(half.x, half.y));
}

struct WheelCandidate {
  std::vector<std::size_t> nodes;  // the largest first
  Box bounds;
};

// Nodes that are named like wheels, round, and as low as any. A tire and its rim are one wheel.
std::vector<WheelCandidate> guess_wheel_nodes(const Scene& scene, const MeshParts& parts,
                                              MatchingAncestors& ancestors) {
  const auto is_named = [&](std::size_t node) {
    const std::string& name = scene.nodes[node].name;
    return has_word(name, {"wheel*", "tire", "tyre", "rim", "hubcap"}) &&
           !has_word(name, {"steering*", "spare"});
  };
  std::vector<Box> bounds(scene.nodes.size());
  for (const MeshPart& part : parts)
    bounds[part.node] = bounds[part.node].with(bounds_of({&part, 1}));
  for (std::size_t i = bounds.size(); i-- > 0;) {
    if (const auto parent = scene.nodes[i].parent)
      bounds[*parent] = bounds[*parent].with(bounds[i]);
  }
  const auto is_wheel = [&](std::size_t node) {
    return is_named(node) && bounds[node].min.z < bounds[node].max.z && is_round(bounds[node]);
  };
  ancestors = matching_ancestors(scene, is_wheel);
  std::vector<std::size_t> nodes;
  for (std::size_t i = 0; i < bounds.size() && nodes.size() < kMaxWheelCandidates; ++i) {
    if (is_wheel(i)) nodes.push_back(i);
  }
  std::ranges::stable_sort(nodes, {}, [&](std::size_t i) { return -bounds[i].half_size().z; });

  std::vector<WheelCandidate> guesses;
  double ground = Box::kFar;
  for (const std::size_t node : nodes) {
    const auto around = std::ranges::find_if(guesses, [&](const WheelCandidate& guess) {
      return distance(guess.bounds.center(), bounds[node].center()) < guess.bounds.half_size().z;
    });
    around != guesses.end() ? around->nodes.push_back(node)
                            : guesses.push_back({{node}, bounds[node]});
    ground = std::min(ground, bounds[node].min.z);
  }
  std::erase_if(guesses, [&](const WheelCandidate& guess) {
    return guess.bounds.min.z > ground + guess.bounds.half_size().z;
  });
  if (guesses.size() > kMaxLookWheels) guesses.clear();
  return guesses;
}

std::vector<ModelWheel> take_guessed_wheels(const Scene& scene, MeshParts& parts) {
  MatchingAncestors ancestors;
  std::vector<ModelWheel> wheels;
  for (const WheelCandidate& guess : guess_wheel_nodes(scene, parts, ancestors)) {
    MeshParts own = take(parts, [&](std::size_t node) {
      return ancestors[node] && std::ranges::count(guess.nodes, *ancestors[node]) > 0;
    });
    if (!own.empty()) wheels.push_back({scene.nodes[guess.nodes[0]].name, std::move(own)});
  }
  return wheels;
}

bool is_named_like_a_collider(const std::string& name) {
  return has_word(name, {"collision", "collider", "colonly", "convcolonly", "ucx"});
}

}  // namespace

VehicleMeshes classify_parts(Scene& scene, const ModelParams& params, bool guess_wheels,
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
  if (params.wheels) {
    for (const ModelWheelParams& wheel : *params.wheels) {
      const std::string key = fmt::format("model.wheel[{}].node", meshes.wheels.size());
      meshes.wheels.push_back(
          {wheel.node, take_named(scene, parts, wheel.node, key, problems), wheel.offset_m});
    }
  } else if (guess_wheels) {
    meshes.wheels = take_guessed_wheels(scene, parts);
  }
  meshes.body = std::move(parts);
  return meshes;
}

std::optional<Vec3> forward_by_names(const std::vector<ModelWheel>& wheels) {
  Box front;
  Box rear;
  for (const ModelWheel& wheel : wheels) {
    const Vec3 hub = bounds_of(wheel.parts).center();
    if (has_word(wheel.name, {"front*", "f", "fl", "fr", "lf", "rf"})) {
      front = front.with(hub);
    } else if (has_word(wheel.name,
                        {"rear*", "back*", "b", "rl", "rr", "bl", "br", "lr", "lb", "rb"})) {
      rear = rear.with(hub);
    }
  }
  if (front.min.x > front.max.x || rear.min.x > rear.max.x) return std::nullopt;
  const Vec3 ahead = front.center() - rear.center();
  if (ahead.xy() == Vec2{}) return std::nullopt;
  return std::abs(ahead.x) >= std::abs(ahead.y) ? kForward * sign(ahead.x) : kLeft * sign(ahead.y);
}

}  // namespace switchback::gltf
