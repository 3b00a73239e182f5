#include "common/content/gltf/scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "common/content/gltf/deformer.h"
#include "common/content/gltf/document.h"
#include "common/content/text/file_formats.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/text.h"

namespace switchback::gltf {
namespace {

constexpr std::size_t kMaxFileBytes = 512 * kMebibyte;
constexpr double kMaxCoordinate = 1e15;
constexpr Frame kToOurAxes{{}, {kLeft, kUp, kForward}};

Frame frame_of(const Vec3& translation, const Accessor::Element& rotation, const Vec3& scale) {
  const Basis axes = basis_of(normalized(Quat{rotation[3], rotation[0], rotation[1], rotation[2]}));
  return {translation, {axes.forward * scale.x, axes.left * scale.y, axes.up * scale.z}};
}

Frame frame_of(const tinygltf::Node& node) {
  const auto check = [&](const std::vector<double>& numbers, std::size_t count, const char* noun) {
    if (numbers.empty() || numbers.size() == count) return;
    throw InputError(fmt::format("the node {} has a {} of {} numbers, where {} belong",
                                 in_quotes(node.name), noun, numbers.size(), count));
  };
  const auto given = [](const std::vector<double>& numbers, Accessor::Element fallback) {
    std::ranges::copy(numbers, fallback.begin());
    return fallback;
  };
  check(node.matrix, 16, "matrix");
  check(node.translation, 3, "translation");
  check(node.rotation, 4, "rotation");
  check(node.scale, 3, "scale");
  if (const std::vector<double>& m = node.matrix; !m.empty()) {
    return {{m[12], m[13], m[14]}, {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};
  }
  return frame_of(xyz(given(node.translation, {})), given(node.rotation, {0, 0, 0, 1}),
                  xyz(given(node.scale, {1, 1, 1})));
}

struct Hierarchy {
  std::vector<int> order;     // every node, each after its parent
  std::vector<int> parents;   // by node; -1 for a root
  std::vector<Frame> frames;  // by node: from its own axes to ours, through all above it
};

// Of every node in the file. They must form trees.
Hierarchy hierarchy_of(const std::vector<tinygltf::Node>& nodes) {
  Hierarchy tree{.parents = std::vector(nodes.size(), -1),
                 .frames = std::vector<Frame>(nodes.size())};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const int child : nodes[i].children) {
      item_at(nodes, child, "node");
      if (std::exchange(tree.parents[static_cast<std::size_t>(child)], static_cast<int>(i)) != -1) {
        throw InputError(fmt::format("node {} has two parents, or lies on a cycle", child));
      }
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (tree.parents[i] == -1) tree.order.push_back(static_cast<int>(i));
  }
  for (std::size_t i = 0; i < tree.order.size(); ++i) {
    const auto index = static_cast<std::size_t>(tree.order[i]);
    const int parent = tree.parents[index];
    tree.frames[index] =
        (parent == -1 ? kToOurAxes : item_at(tree.frames, parent, "node")) * frame_of(nodes[index]);
    tree.order.insert(tree.order.end(), nodes[index].children.begin(), nodes[index].children.end());
  }
  if (tree.order.size() < nodes.size()) throw InputError("its nodes form a cycle");
  return tree;
}

// Those of the default scene, or of the whole file if it has no scene. Some exporters list a node
// that has a parent. It counts once, and lies where that parent puts it.
std::vector<int> scene_roots(const tinygltf::Model& model, const Hierarchy& tree) {
  std::vector<bool> is_shown(model.nodes.size(), model.scenes.empty());
  if (!model.scenes.empty()) {
    for (const int node : item_at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes) {
      item_at(model.nodes, node, "node");
      is_shown[static_cast<std::size_t>(node)] = true;
    }
  }
  std::vector<int> roots;
  for (const int node : tree.order) {
    const auto index = static_cast<std::size_t>(node);
    const int parent = tree.parents[index];
    if (parent != -1 && is_shown[static_cast<std::size_t>(parent)]) {
      is_shown[index] = true;
    } else if (is_shown[index]) {
      roots.push_back(node);
    }
  }
  return roots;
}

template <std::size_t Count>
std::array<float, Count> bounded(const Accessor::Element& element, double min, double max) {
  std::array<float, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) {
    numbers[i] = std::isnan(element[i]) ? 0 : static_cast<float>(std::clamp(element[i], min, max));
  }
  return numbers;
}

class SceneFlattener {
 public:
  SceneFlattener(Document& document, const ReadOptions& options)
      : document_(document),
        model_(document.model()),
        options_(options),
        tree_(hierarchy_of(model_.nodes)) {}

  Scene run(std::span<const PartVisitor> passes) {
    name_materials();
    place_nodes();
    check_skipped();
    check_triangle_count();
    for (const PartVisitor& pass : passes) {
      Deformer deformer(document_, tree_.frames);
      for (auto& [index, mesh] : meshes_) mesh.uses_left = mesh.uses;
      for (std::size_t node = 0; node < placed_.size(); ++node) visit_parts(node, deformer, pass);
    }
    return std::move(scene_);
  }

 private:
  struct PlacedNode {
    const tinygltf::Node* source = nullptr;
    Frame frame;
    bool is_skipped = false;
  };
  struct DecodedPrimitive {
    MeshPart part;
    std::vector<std::size_t> sources;  // of each vertex, its place in the primitive's attributes
  };
  // The primitives that have triangles and are not skipped.
  struct UsedMesh {
    std::vector<const tinygltf::Primitive*> primitives;
    double triangles = 0;  // a real number, which no count can overflow
    std::size_t uses = 0;
    std::size_t uses_left = 0;
    std::vector<DecodedPrimitive> decoded;  // kept only for a later use
  };
  // EXT_mesh_gpu_instancing. A node without it has one instance.
  struct Instances {
    std::array<const Accessor*, 3> attributes{};  // translation, rotation and scale
    std::size_t count = 1;
  };

  bool is_skipped(const std::string& name) const {
    return std::ranges::find(options_.skipped, name) != options_.skipped.end();
  }

  void name_materials() {
    for (const tinygltf::Material& material : model_.materials) {
      scene_.materials.push_back({material.name.empty()
                                      ? fmt::format("material {}", scene_.materials.size())
                                      : material.name});
    }
    scene_.materials.push_back({"default"});
  }

  std::size_t material_of(const tinygltf::Primitive& primitive) const {
    if (primitive.material == -1) return model_.materials.size();
    item_at(model_.materials, primitive.material, "material");
    return static_cast<std::size_t>(primitive.material);
  }

  // Cut short, since any number of nodes may share it.
  std::string mesh_name_of(const tinygltf::Node& node) const {
    constexpr std::size_t kMaxNameBytes = 64;
    return item_at(model_.meshes, node.mesh, "mesh").name.substr(0, kMaxNameBytes);
  }

  void place_nodes() {
    scene_.nodes.reserve(model_.nodes.size());
    placed_.reserve(model_.nodes.size());
    const auto place = [&](int index, std::optional<std::size_t> parent) {
      const tinygltf::Node& node = item_at(model_.nodes, index, "node");
      scene_.nodes.push_back(
          {node.name.empty() ? fmt::format("node {}", index) : node.name, parent});
      if (node.mesh != -1) scene_.nodes.back().mesh_name = mesh_name_of(node);
      placed_.push_back(
          {&node, item_at(tree_.frames, index, "node"),
           (parent && placed_[*parent].is_skipped) || is_skipped(scene_.nodes.back().name)});
    };
    for (const int root : scene_roots(model_, tree_)) place(root, std::nullopt);
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      for (const int child : placed_[i].source->children) place(child, i);
    }
  }

  void check_skipped() const {
    std::vector<std::string_view> names = names_of(scene_.nodes);
    for (const Material& material : scene_.materials) names.emplace_back(material.name);
    for (const std::string& name : options_.skipped) {
      if (std::ranges::find(names, name) != names.end()) continue;
      throw InputError(fmt::format("has no node or material named {}; {}", in_quotes(name),
                                   suggest_name(name, names)));
    }
  }

  std::size_t triangles_in(const tinygltf::Primitive& primitive) {
    const Accessor* positions = document_.attribute(primitive.attributes, "POSITION", 3, 3);
    if (positions == nullptr) return 0;
    const std::size_t corners = primitive.indices == -1
                                    ? positions->size()
                                    : document_.accessor(primitive.indices, 1, 1).size();
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES) return corners / 3;
    const bool shares_corners = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ||
                                primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
    return shares_corners && corners > 2 ? corners - 2 : 0;
  }

  // Null when the node has nothing to show.
  UsedMesh* mesh_of(const PlacedNode& node) {
    if (node.is_skipped || node.source->mesh == -1) return nullptr;
    const auto [entry, is_new] = meshes_.try_emplace(node.source->mesh);
    UsedMesh& mesh = entry->second;
    if (is_new) {
      for (const auto& primitive : item_at(model_.meshes, node.source->mesh, "mesh").primitives) {
        const std::size_t triangles = triangles_in(primitive);
        if (triangles == 0 || is_skipped(scene_.materials[material_of(primitive)].name)) continue;
        mesh.primitives.push_back(&primitive);
        mesh.triangles += static_cast<double>(triangles);
      }
    }
    return mesh.primitives.empty() ? nullptr : &mesh;
  }

  Instances instances_of(const PlacedNode& node) {
    const tinygltf::Value& attributes =
        member(member(node.source->extensions, "EXT_mesh_gpu_instancing"), "attributes");
    constexpr std::array kNames{"TRANSLATION", "ROTATION", "SCALE"};
    Instances instances;
    std::optional<std::size_t> count;
    for (std::size_t i = 0; i < kNames.size(); ++i) {
      const int index = index_or(member(attributes, kNames[i]), -1);
      if (index == -1) continue;
      const std::size_t components = i == 1 ? 4 : 3;
      instances.attributes[i] = &document_.accessor(index, components, components);
      instances.count = instances.attributes[i]->size();
      if (std::exchange(count, instances.count).value_or(instances.count) != instances.count) {
        throw InputError("has a node whose instances' attributes differ in length");
      }
    }
    return instances;
  }

  void check_triangle_count() {
    std::map<std::string_view, double> by_name;
    double total = 0;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      UsedMesh* mesh = mesh_of(placed_[i]);
      if (mesh == nullptr) continue;
      const std::size_t instances = instances_of(placed_[i]).count;
      mesh->uses += instances;
      const double count = mesh->triangles * static_cast<double>(instances);
      by_name[scene_.nodes[i].name] += count;
      total += count;
    }
    if (total == 0) throw InputError("has no triangles in its scene");
    const auto limit = static_cast<double>(options_.max_triangles);
    if (total <= limit) return;

    const auto count = static_cast<std::size_t>(std::min(total, 1e18));
    std::vector<std::string> heaviest;
    constexpr std::size_t kMaxNamedNodes = 5;
    while (total > limit && heaviest.size() < kMaxNamedNodes) {
      const auto most = std::ranges::max_element(by_name, {}, [](auto& one) { return one.second; });
      total -= std::exchange(most->second, 0);
      heaviest.emplace_back(most->first);
    }
    if (total > limit || total <= 0) heaviest.clear();
    throw TooManyTriangles(
        fmt::format("has {} triangles, and the limit is {}", count, options_.max_triangles), count,
        heaviest);
  }

  const VertexColorTransform& color_transform_of(std::size_t material) {
    const auto [entry, is_new] = color_transforms_.try_emplace(material);
    if (is_new && material < model_.materials.size()) {
      LoadedMaterial loaded = document_.load_material(static_cast<int>(material), scene_.warnings);
      loaded.material.name = scene_.materials[material].name;
      scene_.materials[material] = loaded.material;
      entry->second = loaded.color_transform;
    }
    return entry->second;
  }

  // Primitives may share a long list of vertices, so only those that are used are read. Returns
  // their places in that list.
  std::vector<std::size_t> add_triangles(const tinygltf::Primitive& primitive, MeshPart& part) {
    const Accessor* indices =
        primitive.indices == -1 ? nullptr : &document_.accessor(primitive.indices, 1, 1);
    if (indices != nullptr && !indices->holds_indices()) {
      throw InputError(fmt::format("accessor {} does not hold indices", primitive.indices));
    }
    std::vector<std::size_t> used;
    const std::size_t count = triangles_in(primitive);
    // Places count from 1 here. Most indices are low, and those need no map.
    std::vector<std::uint32_t> low_places(3 * count);
    std::unordered_map<std::size_t, std::uint32_t> high_places;
    const auto corner = [&](std::size_t i) {
      const std::size_t index = indices != nullptr ? static_cast<std::size_t>((*indices)[i][0]) : i;
      std::uint32_t& place = index < low_places.size() ? low_places[index] : high_places[index];
      if (place == 0) {
        used.push_back(index);
        place = static_cast<std::uint32_t>(used.size());
      }
      return place - 1;
    };
    part.triangles.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
        part.triangles.push_back({corner(i), corner(i + 1 + i % 2), corner(i + 2 - i % 2)});
      } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
        part.triangles.push_back({corner(i + 1), corner(i + 2), corner(0)});
      } else {
        part.triangles.push_back({corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)});
      }
    }
    return used;
  }

  DecodedPrimitive decode(const tinygltf::Primitive& primitive) {
    MeshPart part{.material = material_of(primitive)};
    const VertexColorTransform& color_transform = color_transform_of(part.material);
    const Accessor* positions = document_.attribute(primitive.attributes, "POSITION", 3, 3);
    const Accessor* normals = document_.attribute(primitive.attributes, "NORMAL", 3, 3);
    const Accessor* colors = document_.attribute(primitive.attributes, "COLOR_0", 3, 4);
    const Accessor* uvs =
        scene_.materials[part.material].image
            ? document_.attribute(primitive.attributes,
                                  fmt::format("TEXCOORD_{}", color_transform.uv_set), 2, 2)
            : nullptr;
    part.has_normals = normals != nullptr;
    std::vector<std::size_t> used = add_triangles(primitive, part);
    part.vertices.reserve(used.size());
    for (const std::size_t index : used) {
      const auto read = [&](const Accessor* accessor, const Accessor::Element& fallback) {
        return accessor != nullptr ? accessor->of_vertex(index) : fallback;
      };
      Accessor::Element color = read(colors, {1, 1, 1, 1});
      std::ranges::transform(color, color_transform.factor, color.begin(), std::multiplies());
      const Accessor::Element stored = read(uvs, {});
      const Vec2 uv = color_transform.uv_offset + color_transform.u_axis * stored[0] +
                      color_transform.v_axis * stored[1];
      part.vertices.push_back({xyz(read(positions, {})), bounded<3>(read(normals, {}), -1, 1),
                               bounded<2>({uv.x, uv.y}, -kMaxTextureSpan, kMaxTextureSpan),
                               bounded<4>(color, 0, 1)});
    }
    return {std::move(part), std::move(used)};
  }

  void visit_parts(std::size_t node, Deformer& deformer, const PartVisitor& pass) {
    UsedMesh* mesh = mesh_of(placed_[node]);
    if (mesh == nullptr) return;
    const Instances instances = instances_of(placed_[node]);
    for (std::size_t i = 0; i < instances.count; ++i) {
      const bool is_last = --mesh->uses_left == 0;
      const auto read = [&](std::size_t which, const Accessor::Element& fallback) {
        return instances.attributes[which] != nullptr ? (*instances.attributes[which])[i]
                                                      : fallback;
      };
      const Frame instance =
          frame_of(xyz(read(0, {})), read(1, {0, 0, 0, 1}), xyz(read(2, {1, 1, 1})));
      const tinygltf::Node& source = *placed_[node].source;
      for (std::size_t k = 0; k < mesh->primitives.size(); ++k) {
        const tinygltf::Primitive& primitive = *mesh->primitives[k];
        if (k == mesh->decoded.size()) mesh->decoded.push_back(decode(primitive));
        auto [part, sources] =
            is_last ? std::move(mesh->decoded[k]) : DecodedPrimitive(mesh->decoded[k]);
        part.node = node;
        deformer.morph(source, primitive, sources, part);
        if (has_skin(source, primitive)) {
          transform(part, instance);
          deformer.skin(source, primitive, sources, part);
        } else {
          transform(part, placed_[node].frame * instance);
        }
        sources = std::vector<std::size_t>();
        check_finite(part);
        pass(scene_, std::move(part));
      }
      if (is_last) mesh->decoded = std::vector<DecodedPrimitive>();
    }
  }

  void check_finite(const MeshPart& part) const {
    for (const Vertex& vertex : part.vertices) {
      if (length(vertex.position) < kMaxCoordinate) continue;
      throw InputError(fmt::format("the node {} has a vertex that is not a finite number",
                                   in_quotes(scene_.nodes[part.node].name)));
    }
  }

  Document& document_;
  const tinygltf::Model& model_;
  const ReadOptions& options_;
  Hierarchy tree_;
  Scene scene_;
  std::vector<PlacedNode> placed_;  // one for each of the scene's nodes
  std::map<int, UsedMesh> meshes_;
  std::map<std::size_t, VertexColorTransform> color_transforms_;
};

}  // namespace

Scene read_scene(const std::string& path, const ReadOptions& options) {
  std::vector<MeshPart> parts;
  const PartVisitor keep = [&](const Scene& /*scene*/, MeshPart part) {
    if (parts.size() == options.max_parts) {
      throw InputError(
          fmt::format("has over {} parts, with every instance; join some", options.max_parts));
    }
    parts.push_back(std::move(part));
  };
  Scene scene = read_scene(path, options, {&keep, 1});
  scene.parts = std::move(parts);
  return scene;
}

Scene read_scene(const std::string& path, const ReadOptions& options,
                 std::span<const PartVisitor> passes) {
  if (options.files != nullptr) options.files->push_back(path);
  refuse_other_formats(path, FileRole::kModel);
  std::string bytes = read_file(path, kMaxFileBytes);
  const auto named = [&](const InputError& error) {
    return printable(fmt::format("{}: {}", path, error.what()));
  };
  try {
    Document document(path, std::move(bytes), options);
    return SceneFlattener(document, options).run(passes);
  } catch (const TooManyTriangles& error) {
    throw TooManyTriangles(named(error), error.count, error.heaviest);
  } catch (const InputError& error) {
    throw InputError(named(error));
  }
}

}  // namespace switchback::gltf
