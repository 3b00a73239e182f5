#include "common/content/gltf/deformer.h"

#include <algorithm>
#include <utility>

namespace switchback::gltf {
namespace {

// Targets and nodes can share accessors, so a small file could ask for any amount of work.
constexpr std::size_t kMaxVertexMoves = 100'000'000;

void add_weighted(Frame& sum, const Frame& frame, double weight) {
  sum.origin += frame.origin * weight;
  sum.axes.forward += frame.axes.forward * weight;
  sum.axes.left += frame.axes.left * weight;
  sum.axes.up += frame.axes.up * weight;
}

// Each gives a vertex four joints.
struct InfluenceSet {
  const Accessor* joints;
  const Accessor* weights;
};

// Rounded weights do not add up to 1, which would pull a vertex toward the origin.
Frame blend(std::span<const InfluenceSet> sets, std::size_t vertex,
            const std::vector<Frame>& joints) {
  constexpr Frame kZero{{}, {{}, {}, {}}};
  const auto joint = [&](double index) -> const Frame& {
    return item_at(joints, index >= 0 && index < 1e9 ? static_cast<int>(index) : -1, "joint");
  };
  Frame sum = kZero;
  double total = 0;
  for (const InfluenceSet& set : sets) {
    const Accessor::Element indices = set.joints->of_vertex(vertex);
    const Accessor::Element weights = set.weights->of_vertex(vertex);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] <= 0) continue;
      add_weighted(sum, joint(indices[i]), weights[i]);
      total += weights[i];
    }
  }
  if (total == 0) return joint(sets.front().joints->of_vertex(vertex)[0]);
  Frame mean = kZero;
  add_weighted(mean, sum, 1 / total);
  return mean;
}

}  // namespace

bool has_skin(const tinygltf::Node& node, const tinygltf::Primitive& primitive) {
  return node.skin != -1 && primitive.attributes.contains("JOINTS_0") &&
         primitive.attributes.contains("WEIGHTS_0");
}

void Deformer::morph(const tinygltf::Node& node, const tinygltf::Primitive& primitive,
                     std::span<const std::size_t> sources, MeshPart& part) {
  const std::vector<double>& weights =
      node.weights.empty() ? item_at(document_.model().meshes, node.mesh, "mesh").weights
                           : node.weights;
  for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size());
       ++target) {
    const double weight = weights[target];
    count_moves(weight == 0 ? 1 : sources.size());
    if (weight == 0) continue;
    const Accessor* position_deltas =
        document_.attribute(primitive.targets[target], "POSITION", 3, 3);
    const Accessor* normal_deltas = document_.attribute(primitive.targets[target], "NORMAL", 3, 3);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      Vertex& vertex = part.vertices[i];
      if (position_deltas != nullptr)
        vertex.position += xyz(position_deltas->of_vertex(sources[i])) * weight;
      if (normal_deltas == nullptr) continue;
      const Accessor::Element delta = normal_deltas->of_vertex(sources[i]);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        vertex.normal[axis] += static_cast<float>(std::clamp(delta[axis] * weight, -1e6, 1e6));
      }
    }
  }
}

void Deformer::skin(const tinygltf::Node& node, const tinygltf::Primitive& primitive,
                    std::span<const std::size_t> sources, MeshPart& part) {
  const std::vector<Frame>& joints = joints_of(node.skin);
  std::vector<InfluenceSet> sets;
  for (;;) {
    const InfluenceSet set{
        document_.attribute(primitive.attributes, fmt::format("JOINTS_{}", sets.size()), 4, 4),
        document_.attribute(primitive.attributes, fmt::format("WEIGHTS_{}", sets.size()), 4, 4)};
    if (set.joints == nullptr || set.weights == nullptr) break;
    count_moves(sources.size());
    sets.push_back(set);
  }
  std::vector<bool> is_mirrored(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Frame frame = blend(sets, sources[i], joints);
    transform(part.vertices[i], frame, part.has_normals);
    is_mirrored[i] = determinant(frame.axes) < 0;
  }
  for (TriangleIndices& corners : part.triangles) {
    if (is_mirrored[corners[0]]) std::swap(corners[1], corners[2]);
  }
}

const std::vector<Frame>& Deformer::joints_of(int skin) {
  const auto [entry, is_new] = joints_.try_emplace(skin);
  std::vector<Frame>& frames = entry->second;
  if (!is_new) return frames;
  const tinygltf::Skin& source = item_at(document_.model().skins, skin, "skin");
  for (const int joint : source.joints) frames.push_back(item_at(node_frames_, joint, "node"));
  if (source.inverseBindMatrices == -1) return frames;
  const Accessor& inverse_binds = document_.accessor(source.inverseBindMatrices, 16, 16);
  if (inverse_binds.size() < frames.size()) {
    throw InputError(fmt::format("skin {} has {} joints, but {} inverse bind matrices", skin,
                                 frames.size(), inverse_binds.size()));
  }
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const auto column = [&](std::size_t which) { return xyz(inverse_binds.column(i, which)); };
    frames[i] = frames[i] * Frame{column(3), {column(0), column(1), column(2)}};
  }
  return frames;
}

void Deformer::count_moves(std::size_t vertices) {
  moves_ += vertices;
  if (moves_ <= kMaxVertexMoves) return;
  throw InputError(
      fmt::format("has morph targets and skins that move vertices over {} times; export it with "
                  "them applied",
                  kMaxVertexMoves));
}

}  // namespace switchback::gltf
