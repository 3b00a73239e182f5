#include "common/level/triangle_tree.h"

#include <utility>

#include "common/core/quad_vec.h"
#include "common/core/vectorized.h"

namespace switchback {

TriangleTree::TriangleTree(const Mesh& mesh, double min_up, double max_up) : mesh_(&mesh) {
  for (std::uint32_t number = 0; number < mesh.triangles.size(); ++number) {
    const Triangle each = triangle(mesh.triangles[number]);
    const double up = normalized(each.area_normal()).z;
    if (!(length_squared(each.area_normal()) > 1e-16 && up >= min_up && up < max_up)) continue;
    order_.push_back(number);
    bounds_ = bounds_.with(each.bounds());
  }
  if (empty()) return;
  center_ = bounds_.center();
  const Vec3 half = component_max(bounds_.half_size(), {1, 1, 1});
  steps_per_meter_ = {kMaxSteps / half.x, kMaxSteps / half.y, kMaxSteps / half.z};

  std::vector<Item> items(order_.size());
  std::ranges::transform(order_, items.begin(), [&](std::uint32_t number) {
    const Box steps = in_steps(triangle(mesh.triangles[number]).bounds());
    return Item{{whole(steps.min), whole(steps.max)}, number};
  });
  sort_by_place(items, steps_per_meter_);
  std::ranges::transform(items, order_.begin(), &Item::number);
  build_nodes(std::move(items));
}

// Splits the triangles across their longest spread, at a power of two, so that those under each
// node lie together. Every tie is broken, so the order is the same with any standard library.
// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of their number
void TriangleTree::sort_by_place(std::span<Item> items, const Vec3& steps_per_meter) {
  if (items.size() <= kBranches) {
    std::ranges::sort(items, {}, &Item::number);
    return;
  }
  const auto middle = [](const Item& item, std::size_t axis) {
    return item.box.min[axis] + item.box.max[axis];
  };
  const auto spread_along = [&](std::size_t axis) {
    int low = INT32_MAX;
    int high = INT32_MIN;
    for (const Item& item : items) {
      low = std::min(low, middle(item, axis));
      high = std::max(high, middle(item, axis));
    }
    return high - low;
  };
  const std::array spreads{spread_along(0) / steps_per_meter.x, spread_along(1) / steps_per_meter.y,
                           spread_along(2) / steps_per_meter.z};
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(spreads) - spreads.begin());
  const std::size_t half = std::bit_floor(items.size() - 1);
  std::ranges::nth_element(
      items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
      [&](const Item& item) { return std::pair(middle(item, axis), item.number); });
  sort_by_place(items.first(half), steps_per_meter);
  sort_by_place(items.subspan(half), steps_per_meter);
}

// From the last level up. The box around each node takes the place of its children's.
void TriangleTree::build_nodes(std::vector<Item> items) {
  constexpr CoarseBox kNothing{{INT16_MAX, INT16_MAX, INT16_MAX},
                               {INT16_MIN, INT16_MIN, INT16_MIN}};
  std::size_t total = 0;
  for (std::size_t span = std::max(kBranches, items.size()), reach = 1; reach < span;) {
    reach *= kBranches;
    total += (items.size() + reach - 1) / reach;
  }
  nodes_.resize(total, {spread(kNothing.min), spread(kNothing.max)});
  while (total > 0) {
    const std::size_t count = (items.size() + kBranches - 1) / kBranches;
    total -= count;
    level_starts_.insert(level_starts_.begin(), total);
    for (std::size_t i = 0; i < count; ++i) {
      CoarseBox around = kNothing;
      for (std::size_t lane = 0; lane < std::min(kBranches, items.size() - kBranches * i); ++lane) {
        const CoarseBox& box = items[kBranches * i + lane].box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          nodes_[total + i].min[axis][lane] = box.min[axis];
          nodes_[total + i].max[axis][lane] = box.max[axis];
          around.min[axis] = std::min(around.min[axis], box.min[axis]);
          around.max[axis] = std::max(around.max[axis], box.max[axis]);
        }
      }
      items[i].box = around;
    }
    items.resize(count);
  }
}

void TriangleTree::list_near(const Box& box, const QuadBox& boxes, FaceList& near_box,
                             std::array<FaceList, kLanes>& near_boxes) const {
  thread_local std::vector<std::size_t> thread_leaves;
  std::vector<std::size_t>& leaves = thread_leaves;  // the first child of each
  leaves.clear();
  vectorized([&] {
    const Box around = box.with(boxes.around_all());
    if (empty() || !bounds_.overlaps(around)) return;
    for_each_leaf(query_of(in_steps(around)), [&](const Node& leaf, std::size_t first) {
      __builtin_prefetch(leaf.min.data());
      __builtin_prefetch(&leaf.max.back());
      __builtin_prefetch(&order_[first]);
      leaves.push_back(first);
    });
    if (leaves.empty()) return;

    const auto corners = [&](const Quad3& points) {
      const auto bounded = [](const Quad& x) { return min(kMaxSteps, max(-kMaxSteps, x)); };
      const Quad3 arm = points - broadcast(center_);
      return Quad3{bounded(arm.x * steps_per_meter_.x), bounded(arm.y * steps_per_meter_.y),
                   bounded(arm.z * steps_per_meter_.z)};
    };
    const QuadBox steps{corners(boxes.min), corners(boxes.max)};
    const auto list = [&](const Box& its_steps, FaceList& faces) {
      const Node query = query_of(its_steps);
      // Four leaves share a loop over their children, whose end the processor cannot foresee.
      for (std::size_t from = 0; from < leaves.size(); from += 4) {
        std::uint64_t found = 0;
        for (std::size_t i = from; i < std::min(from + 4, leaves.size()); ++i) {
          const Node& leaf = nodes_[level_starts_.back() + leaves[i] / kBranches];
          found |= std::uint64_t{children_in(leaf, query)} << 2 * kBranches * (i - from);
        }
        for (; found != 0; found &= found - 1) {
          const auto child = static_cast<std::size_t>(std::countr_zero(found)) / 2;
          const std::uint32_t number = order_[leaves[from + child / kBranches] + child % kBranches];
          __builtin_prefetch(faces.emplace_back(&mesh_->triangles[number]));
        }
      }
    };
    list(in_steps(box), near_box);
    for (std::size_t lane = 0; lane < kLanes; ++lane) list(steps[lane], near_boxes[lane]);
  });
}

std::optional<double> TriangleTree::top_at(Vec2 at) const {
  std::optional<double> top;
  for_each_at(at, [&](double height, bool faces_up) {
    if (faces_up) top = std::max(top.value_or(height), height);
  });
  return top;
}

}  // namespace switchback
