#include "common/level/triangle_tree.h"

#include <bit>
#include <utility>

namespace switchback {
namespace {

constexpr std::uint32_t kLeafTriangles = 4;
constexpr std::size_t kMinTrianglesForGrid = 1024;
constexpr std::size_t kOccupancySide = 256;  // cells

Vec3 corner_sum(const Triangle& triangle) {
  return triangle.corners[0] + triangle.corners[1] + triangle.corners[2];
}

// The next floats in the direction of `toward`.
std::array<float, 3> rounded(const Vec3& point, float toward) {
  const auto next = [&](double x) { return std::nextafter(static_cast<float>(x), toward); };
  return {next(point.x), next(point.y), next(point.z)};
}

}  // namespace

TriangleTree::TriangleTree(const Mesh& mesh, double min_up, double max_up) : mesh_(&mesh) {
  for (std::uint32_t number = 0; number < mesh.triangles.size(); ++number) {
    const Vec3 facing = triangle(number).area_normal();
    const double up = normalized(facing).z;
    if (length_squared(facing) > 1e-16 && up >= min_up && up < max_up) order_.push_back(number);
  }
  if (order_.empty()) return;
  nodes_.reserve(2 * std::bit_ceil(order_.size() / kLeafTriangles + 1));
  bounds_ = build(0, static_cast<std::uint32_t>(order_.size()));
  if (order_.size() >= kMinTrianglesForGrid) mark_occupied_cells();
}

std::array<std::size_t, 4> TriangleTree::cells_under(const Box& box) const {
  // In this order, a NaN gives 0.
  const auto cell = [](double cells) {
    return static_cast<std::size_t>(
        static_cast<int>(std::min(kOccupancySide - 1.0, std::max(0.0, cells))));
  };
  const Vec3 low = box.min - bounds_.min;
  const Vec3 high = box.max - bounds_.min;
  return {cell(low.x * cells_per_meter_.x), cell(high.x * cells_per_meter_.x),
          cell(low.y * cells_per_meter_.y), cell(high.y * cells_per_meter_.y)};
}

// A triangle marks only the corners of its rectangle, and running sums fill that in, so that a
// large one costs no more than a small one.
void TriangleTree::mark_occupied_cells() {
  constexpr std::size_t kStride = kOccupancySide + 1;
  const Vec3 size = bounds_.max - bounds_.min;
  cells_per_meter_ = {kOccupancySide / std::max(size.x, 1.0),
                      kOccupancySide / std::max(size.y, 1.0)};
  std::vector<int> counts(kStride * kStride);
  for (const std::uint32_t number : order_) {
    const auto [west, east, south, north] = cells_under(triangle(number).bounds());
    ++counts[south * kStride + west];
    --counts[south * kStride + east + 1];
    --counts[(north + 1) * kStride + west];
    ++counts[(north + 1) * kStride + east + 1];
  }
  occupied_.resize(kOccupancySide * kOccupancySide);
  for (std::size_t row = 0; row < kOccupancySide; ++row) {
    int sum = 0;
    for (std::size_t column = 0; column < kOccupancySide; ++column) {
      const int change = counts[row * kStride + column];
      counts[(row + 1) * kStride + column] += change;
      sum += change;
      occupied_[row * kOccupancySide + column] = sum > 0 ? 1 : 0;
    }
  }
}

bool TriangleTree::is_vacant(const Box& box) const {
  constexpr std::size_t kMaxSpan = 8;  // cells, past which the search is as quick
  const auto [west, east, south, north] = cells_under(box);
  if (east - west > kMaxSpan || north - south > kMaxSpan) return false;
  for (std::size_t row = south; row <= north; ++row) {
    for (std::size_t column = west; column <= east; ++column) {
      if (occupied_[row * kOccupancySide + column] != 0) return false;
    }
  }
  return true;
}

// Returns the exact bounds. The depth is the logarithm of the number of triangles.
Box TriangleTree::build(std::uint32_t first, std::uint32_t count) {  // NOLINT(misc-no-recursion)
  const std::span numbers = std::span(order_).subspan(first, count);
  const std::size_t index = nodes_.size();
  nodes_.push_back({.link = first, .count = count <= kLeafTriangles ? count : 0});
  Box bounds;
  if (count <= kLeafTriangles) {
    for (const std::uint32_t number : numbers) bounds = bounds.with(triangle(number).bounds());
  } else {
    halve(numbers);
    bounds = build(first, count / 2);
    bounds = bounds.with(build(first + count / 2, count - count / 2));
    nodes_[index].link = static_cast<std::uint32_t>(nodes_.size());
  }
  nodes_[index].min = rounded(bounds.min, -HUGE_VALF);
  nodes_[index].max = rounded(bounds.max, HUGE_VALF);
  return bounds;
}

// Splits the triangles across their longest spread. Every tie is broken, and leaves are sorted, so
// the order is the same with any standard library.
void TriangleTree::halve(std::span<std::uint32_t> numbers) const {
  Box spread;
  for (const std::uint32_t number : numbers) spread = spread.with(corner_sum(triangle(number)));
  const Vec3 size = spread.half_size();
  Vec3 axis = size.x >= size.y ? kForward : kLeft;
  if (size.z > std::max(size.x, size.y)) axis = kUp;
  const auto key = [&](std::uint32_t number) {
    return std::pair(dot(corner_sum(triangle(number)), axis), number);
  };
  const std::size_t half = numbers.size() / 2;
  if (half <= kLeafTriangles) {
    std::ranges::sort(numbers, {}, key);
  } else {
    std::ranges::nth_element(numbers, numbers.begin() + static_cast<std::ptrdiff_t>(half), {}, key);
  }
}

std::optional<double> TriangleTree::top_at(Vec2 at) const {
  std::optional<double> top;
  for_each_at(at, [&](double height, bool faces_up) {
    if (faces_up) top = std::max(top.value_or(height), height);
  });
  return top;
}

}  // namespace switchback
