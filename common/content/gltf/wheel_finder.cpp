#include "common/content/gltf/wheel_finder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <array>
#include <functional>
#include "common/content/text/name_words.h"
#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

constexpr double kMinRoundness = 0.8;  // a wheel's lesser diameter over its greater
// In radii.
constexpr double kMaxCorner = 1.15;  // from the hub; a square's are at 1.41
constexpr double kMaxOvalness = 0.11;
constexpr double kMinTireWidth = 0.03;
constexpr double kMaxLopsidedness = 0.15;
// Of the model's length.
constexpr double kMinDiameter = 0.05;
constexpr double kMaxDiameter = 0.55;
constexpr double kMinWheelbase = 0.25;

bool has_wheel_word(const std::string& name) {
  return has_word(name, {"wheel*", "tire", "tyre", "rim", "hubcap"});
}

// Though "wheel" may be in its name.
bool is_no_road_wheel(const Node& node) {
  return has_word(node.name + " " + node.mesh_name,
                  {"steering*", "spare", "arch*", "well", "wheelarch*", "wheelwell", "wheelhous*",
                   "wheelin*", "fender"});
}

bool is_round(const Box& bounds) {
  const Vec3 half = bounds.half_size();
  return std::min(half.x, half.z) > kMinRoundness * std::max(half.x, half.z);
}

// Too wide for one wheel.
bool is_axle(const Box& bounds, const Box& model) {
  const Vec3 half = bounds.half_size();
  return half.y > 1.2 * half.z && half.y > 0.6 * model.half_size().y;
}

bool have_one_size(const WheelShape& a, const WheelShape& b) {
  return distance(a.bounds.half_size(), b.bounds.half_size()) < 0.15 * a.radius();
}

// With room for a hubcap.
Box room_of(const WheelShape& wheel) {
  return Box::around(wheel.bounds.center(),
                     wheel.bounds.half_size() + Vec3{0.05, 0.25, 0.05} * wheel.radius());
}

// A tire, its rim and its twin are one wheel. Whatever is far smaller than the largest is no wheel.
std::vector<WheelShape> merged(std::vector<WheelShape> shapes) {
  constexpr double kMinSize = 0.25;
  std::ranges::stable_sort(shapes, std::greater(), &WheelShape::radius);
  std::vector<WheelShape> wheels;
  for (const WheelShape& shape : shapes) {
    if (shape.radius() < kMinSize * shapes.front().radius()) break;
    const auto same = std::ranges::find_if(wheels, [&](const WheelShape& wheel) {
      const Vec3 apart = absolute(wheel.bounds.center() - shape.bounds.center());
      const double gap = apart.y - wheel.bounds.half_size().y - shape.bounds.half_size().y;
      return std::max({apart.x, apart.z, 2 * gap}) < 0.5 * wheel.radius();
    });
    if (same == wheels.end()) {
      const auto holds = [&](const WheelShape& wheel) {
        return room_of(wheel).contains(shape.bounds);
      };
      if (std::ranges::none_of(wheels, holds)) wheels.push_back(shape);
    } else {
      same->bounds = same->bounds.with(shape.bounds);
      same->is_named = same->is_named || shape.is_named;
      same->is_circular = same->is_circular || (shape.is_circular && have_one_size(*same, shape));
    }
    if (wheels.size() > kMaxLookWheels) return {};
  }
  return wheels;
}

}  // namespace

WheelFinder::WheelFinder(const Scene& scene, const MeshParts& parts,
                         const std::vector<bool>& is_listed)
    : scene_(scene), parts_(parts), bounds_(bounds_of(parts)), pieces_(find_pieces(parts)) {
  std::vector<Box> bounds(scene.nodes.size());
  for (const MeshPiece& piece : pieces_.pieces)
    bounds[parts[piece.part].node] = bounds[parts[piece.part].node].with(piece.bounds);
  for (std::size_t i = bounds.size(); i-- > 0;) {
    if (const auto parent = scene.nodes[i].parent)
      bounds[*parent] = bounds[*parent].with(bounds[i]);
  }
  std::vector<bool> is_in_wheel = is_listed;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (is_no_road_wheel(node)) continue;
    const bool is_named = is_listed[i] || has_wheel_word(node.name + " " + node.mesh_name);
    is_in_wheel[i] = is_named || (node.parent && is_in_wheel[*node.parent]);
    if (is_named && bounds[i].min.z <= bounds[i].max.z)
      named_nodes_.push_back({bounds[i], i, true});
  }
  std::vector<bool> is_wheel_material;
  is_wheel_material.reserve(scene.materials.size());
  for (const Material& material : scene.materials)
    is_wheel_material.push_back(has_wheel_word(material.name));
  for (const MeshPart& part : parts) {
    is_named_.push_back(is_in_wheel[part.node] || (is_wheel_material[part.material] &&
                                                   !is_no_road_wheel(scene.nodes[part.node])));
  }
}

// Each end reaches in as far as its tire does.
void WheelFinder::add_axle_ends(const WheelShape& axle, const Basis& axes,
                                std::vector<WheelShape>& shapes) const {
  const std::size_t part = pieces_.pieces[axle.axle.value()].part;
  std::array<Box, 2> ends;
  for (std::size_t i = 0; i < parts_[part].vertices.size(); ++i) {
    if (pieces_.piece_of[part][i] != axle.axle) continue;
    const Vec3 at = axes.to_local(parts_[part].vertices[i].position);
    const Vec3 away = at - axle.bounds.center();
    Box& end = ends[away.y > 0 ? 0 : 1];
    if (length(Vec2{away.x, away.z}) > 0.7 * axle.radius()) end = end.with(at);
  }
  for (const Box& end : ends) {
    if (end.max.y > end.min.y && is_round(end)) shapes.emplace_back(axle).bounds = end;
  }
}

std::vector<WheelShape> WheelFinder::round_shapes(const Basis& axes) const {
  constexpr int kMaxAxles = 256;  // each takes a pass over its part
  const Box model = local_bounds({{}, axes}, bounds_);
  std::vector<WheelShape> shapes;
  for (WheelShape node : named_nodes_) {
    node.bounds = local_bounds({{}, axes}, node.bounds);
    if (is_round(node.bounds) && !is_axle(node.bounds, model)) shapes.push_back(node);
  }
  int axles = 0;
  for (std::size_t i = 0; i < pieces_.pieces.size(); ++i) {
    const MeshPiece& piece = pieces_.pieces[i];
    WheelShape shape{local_bounds({{}, axes}, piece.bounds), parts_[piece.part].node,
                     is_named_[piece.part]};
    if (!is_round(shape.bounds)) continue;
    const Vec3 half = shape.bounds.half_size();
    // The arch over a wheel is as round in its bounds, but has no lower half.
    const Vec3 lopsided = axes.to_local(piece.centroid) - shape.bounds.center();
    if (length(Vec2{lopsided.x, lopsided.z}) > kMaxLopsidedness * half.z) continue;
    shape.is_circular =
        std::abs(dot(piece.radius, axes.left)) < kMaxCorner * std::max(half.x, half.z) &&
        std::abs(half.x - half.z) < kMaxOvalness * half.z && half.y > kMinTireWidth * half.z;
    if (!is_axle(shape.bounds, model)) {
      shapes.push_back(shape);
    } else if ((shape.is_named || shape.is_circular) && ++axles <= kMaxAxles) {
      shape.axle = i;
      add_axle_ends(shape, axes, shapes);
    }
  }
  return shapes;
}

// The blocks of a tread may be pieces of their own. Those under the tire show how far they reach.
void WheelFinder::add_tread(WheelShape& wheel, const Basis& axes) const {
  const Box reach = room_of(wheel).grown(0.25 * wheel.radius());
  double depth = 0;
  for (const MeshPiece& piece : pieces_.pieces) {
    const Box own = local_bounds({{}, axes}, piece.bounds);
    if (reach.contains(own)) depth = std::max(depth, wheel.bounds.min.z - own.min.z);
  }
  wheel.bounds =
      Box::around(wheel.bounds.center(), wheel.bounds.half_size() + Vec3{depth, 0, depth});
}

std::vector<WheelShape> WheelFinder::standing_wheels(const Basis& axes) const {
  const Box model = local_bounds({{}, axes}, bounds_);
  const double half_length = model.half_size().x;
  std::vector<WheelShape> shapes = round_shapes(axes);
  std::erase_if(shapes, [&](const WheelShape& shape) {
    return shape.bounds.min.z > model.min.z + 0.5 * shape.radius() ||
           shape.radius() < kMinDiameter * half_length ||
           shape.radius() > kMaxDiameter * half_length;
  });
  const bool is_long = half_length > 0.8 * model.half_size().y;
  const auto is_doubtful = [&](const WheelShape& shape) {
    return !shape.is_named && !(shape.is_circular && is_long);
  };
  std::vector<WheelShape> sure = shapes;
  std::erase_if(sure, is_doubtful);
  sure = merged(std::move(sure));
  // One that is neither named nor circular completes the set if it is like another.
  std::erase_if(shapes, [&](const WheelShape& shape) {
    return is_doubtful(shape) && std::ranges::none_of(sure, [&](const WheelShape& wheel) {
             return have_one_size(wheel, shape);
           });
  });
  std::vector<WheelShape> wheels = merged(std::move(shapes));
  for (WheelShape& wheel : wheels) add_tread(wheel, axes);
  Box hubs;
  for (const WheelShape& wheel : wheels) hubs = hubs.with(wheel.bounds.center());
  // A trailer may have one axle.
  const bool is_set = wheels.size() > 1 && (hubs.half_size().x > kMinWheelbase * half_length ||
                                            hubs.half_size().y > 0.5 * model.half_size().y);
  return is_set ? wheels : std::vector<WheelShape>();
}

std::vector<WheelShape> WheelFinder::named_wheels(const Basis& axes) const {
  std::vector<WheelShape> shapes = round_shapes(axes);
  std::erase_if(shapes, [](const WheelShape& shape) { return !shape.is_named; });
  std::vector<WheelShape> wheels = merged(std::move(shapes));
  double ground = Box::kFar;
  for (const WheelShape& wheel : wheels) ground = std::min(ground, wheel.bounds.min.z);
  std::erase_if(wheels, [&](const WheelShape& wheel) {
    return wheel.bounds.min.z > ground + wheel.radius();
  });
  return wheels;
}

bool WheelFinder::are_wheel_wells(const std::vector<WheelShape>& shapes, const Basis& axes) const {
  const Box model = local_bounds({{}, axes}, bounds_);
  Box shell;
  for (const MeshPiece& piece : pieces_.pieces) {
    const Box own = local_bounds({{}, axes}, piece.bounds);
    if (own.half_size().x > model.half_size().x / 2 && own.half_size().z > model.half_size().z / 4)
      shell = shell.with(own);
  }
  return shapes.size() > 1 && std::ranges::all_of(shapes, [&](const WheelShape& shape) {
           return !shape.is_circular && shell.grown(0.03 * shape.radius()).contains(shape.bounds);
         });
}

bool WheelFinder::is_within(std::size_t piece, const WheelShape& wheel, const Basis& axes) const {
  const auto& [part, bounds, centroid, radius] = pieces_.pieces[piece];
  const Box own = local_bounds({{}, axes}, bounds);
  if (!room_of(wheel).contains(own)) return false;
  const Node& node = scene_.nodes[parts_[part].node];
  if (has_word(node.name + " " + node.mesh_name, {"caliper", "calliper"})) return false;
  const Vec3 away = own.center() - wheel.bounds.center();
  return is_named_[part] || !wheel.is_circular ||
         length(Vec2{away.x, away.z}) + std::abs(dot(radius, axes.left)) <
             kMaxCorner * std::max(wheel.radius(), wheel.bounds.half_size().x);
}

std::vector<ModelWheel> WheelFinder::take(const std::vector<WheelShape>& shapes, const Basis& axes,
                                          MeshParts& parts) const {
  SB_ASSERT(&parts == &parts_);
  const std::size_t body = shapes.size();
  const std::size_t by_triangle = body + 1;
  std::vector<std::size_t> owner_of(pieces_.pieces.size(), body);
  std::vector<bool> is_touched(parts.size());
  std::vector<ModelWheel> wheels;
  for (const WheelShape& shape : shapes) {
    for (std::size_t i = 0; i < owner_of.size(); ++i) {
      if (shape.axle != i && !is_within(i, shape, axes)) continue;
      owner_of[i] = shape.axle == i ? by_triangle : wheels.size();
      is_touched[pieces_.pieces[i].part] = true;
    }
    wheels.push_back({full_name(scene_, shape.node)});
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!is_touched[i]) continue;
    const MeshPart part = std::exchange(parts[i], {});
    std::map<std::size_t, std::vector<TriangleIndices>> shares;
    for (const TriangleIndices& corners : part.triangles) {
      std::size_t owner = owner_of[pieces_.piece_of[i][corners[0]]];
      if (owner == by_triangle) {
        Box own;
        for (const std::uint32_t corner : corners)
          own = own.with(axes.to_local(part.vertices[corner].position));
        const auto holds = [&](const WheelShape& shape) { return room_of(shape).contains(own); };
        owner = static_cast<std::size_t>(std::ranges::find_if(shapes, holds) - shapes.begin());
      }
      shares[owner].push_back(corners);
    }
    for (auto& [owner, triangles] : shares) {
      (owner == body ? parts[i] : wheels[owner].parts.emplace_back()) =
          with_triangles(part, std::move(triangles));
    }
  }
  std::erase_if(parts, [](const MeshPart& part) { return part.triangles.empty(); });
  std::erase_if(wheels, [](const ModelWheel& wheel) { return wheel.parts.empty(); });
  return wheels;
}

}  // namespace switchback::gltf
