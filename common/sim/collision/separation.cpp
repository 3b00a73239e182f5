#include "common/sim/collision/separation.h"

#include <algorithm>
#include <bit>
#include <span>

#include "common/core/quad_vec.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A face gives a whole patch, so a pair of edges must be this much better, in meters, to be chosen.
constexpr double kEdgeBias = 0.005;

// Of a shape, along four axes.
struct Extent {
  Quad low;
  Quad high;
};

Extent extent_of(std::span<const Vec3> vertices, const Quad3& axes) {
  Extent extent{Box::kFar, -Box::kFar};
  for (const Vec3& vertex : vertices) {
    const Quad along = dot(broadcast(vertex), axes);
    extent = {min(extent.low, along), max(extent.high, along)};
  }
  return extent;
}

Extent extent_of(const Hull& hull, const Quad3& axes) {
  if (!hull.is_box) return extent_of(hull.vertices, axes);
  const Quad middle = dot(broadcast(hull.bounds.center()), axes);
  const Quad half = dot(broadcast(hull.bounds.half_size()), absolute(axes));
  return {middle - half, middle + half};
}

// Only an axis between the normals of an edge's two faces can separate a hull at that edge. The
// axes need not be unit vectors, and may point either way.
QuadMask may_separate(const Quad3& axes, const Quad3& outward, const Quad& min_dot) {
  return square(dot(axes, outward)) >= square(min_dot) * dot(axes, axes);
}

// Each `try` returns false once the shapes are known to stay apart.
template <class SecondExtent>
class AxisSearch {
 public:
  AxisSearch(const Hull& first, const SecondExtent& second, const Vec3& motion, double margin)
      : first_(first), second_(second), motion_(motion), margin_(margin) {}

  // Unit axes.
  bool try_axes(const QuadMask& used, const Quad3& axes, AxisSource source) {
    const Extent first = extent_of(first_, axes);
    const Extent second = second_(axes);
    const Quad opening = dot(broadcast(motion_), axes);
    const std::array gaps{first.low - second.high, second.low - first.high};
    // A side whose gap is never open, and never beats the best so far, changes nothing.
    const std::array widest{gaps[0] + max(opening, 0), gaps[1] - min(opening, 0)};
    const double to_beat = std::min(persistent_gap_, 0.0);
    unsigned sides =
        lane_bits(used & (widest[0] > to_beat)) | lane_bits(used & (widest[1] > to_beat)) << kLanes;
    for (; sides != 0; sides &= sides - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(sides));
      const std::size_t side = bit / kLanes;
      const std::size_t lane = bit % kLanes;
      if (widest[side][lane] > std::min(persistent_gap_, 0.0))
        try_side(axes[lane] * (side == 0 ? 1 : -1), gaps[side][lane], source);
    }
    return persistent_gap_ <= margin_;
  }

  // The directions are given in `axes`.
  bool try_faces(std::span<const Vec3> directions, const Basis& axes, AxisSource source) {
    for (std::size_t i = 0; i < directions.size(); i += kLanes) {
      const Quad3 normals = gather(lanes_from(directions, i));
      if (!try_axes(lane_numbers() < static_cast<double>(directions.size() - i),
                    broadcast(axes).to_world(normals), source)) {
        return false;
      }
    }
    return true;
  }

  // The second shape's edges are given in `axes`.
  bool try_edges(std::span<const EdgeDirection> edges, const Basis& axes) {
    const std::vector<EdgeDirection>& own_edges = first_.edge_directions;
    for (std::size_t i = 0; i < edges.size(); i += kLanes) {
      const LaneItems<EdgeDirection> other = lanes_from(edges, i);
      const QuadMask present = lane_numbers() < static_cast<double>(edges.size() - i);
      const Quad3 along = broadcast(axes).to_world(gather(other, &EdgeDirection::along));
      const Quad3 outward = broadcast(axes).to_world(gather(other, &EdgeDirection::outward));
      const Quad min_dot = gather(other, &EdgeDirection::min_dot);
      for (const EdgeDirection& own : own_edges) {
        const Quad3 across = cross(broadcast(own.along), along);
        const Quad size2 = dot(across, across);
        const QuadMask used = present & (size2 >= 1e-6) & may_separate(across, outward, min_dot) &
                              may_separate(across, broadcast(own.outward), own.min_dot);
        if (any_lane(used) && !try_axes(used, across * (1 / sqrt(size2)), AxisSource::kEdges))
          return false;
      }
    }
    return true;
  }

  std::optional<Separation> result() const {
    if (widest_score_ <= 0) return widest_;
    if (entering_.time <= exit_time_) return entering_;
    // They miss. Only an axis that stays open may guard the gap: any other would stop them.
    if (persistent_gap_ >= 0 && persistent_gap_ <= margin_) return persistent_;
    return std::nullopt;
  }

 private:
  void try_side(const Vec3& normal, double gap, AxisSource source) {
    const double bias = source == AxisSource::kEdges ? kEdgeBias : 0;
    const double opening = dot(motion_, normal);
    if (gap - bias > widest_score_) {
      widest_score_ = gap - bias;
      widest_ = {normal, gap, 0, source};
    }
    const double min_gap = gap + std::min(opening, 0.0) - bias;
    if (min_gap > persistent_gap_) {
      persistent_gap_ = min_gap;
      persistent_ = {normal, gap, 0, source};
    }
    if (gap > bias) {
      const double time = opening < 0 ? (gap - bias) / -opening : Box::kFar;
      if (time > entering_.time) entering_ = {normal, gap, time, source};
    } else if (opening > 0) {
      exit_time_ = std::min(exit_time_, (bias - gap) / opening);
    }
  }

  const Hull& first_;
  const SecondExtent& second_;
  Vec3 motion_;
  double margin_;

  Separation widest_;      // now
  Separation persistent_;  // the one whose least gap over the tick is greatest
  Separation entering_;    // the last to close
  double widest_score_ = -Box::kFar;
  double persistent_gap_ = -Box::kFar;
  double exit_time_ = 1;
};

}  // namespace

std::optional<Separation> find_separation(const Hull& first, const Hull& second, const Frame& place,
                                          const Vec3& motion, double margin) {
  std::optional<Separation> found;
  vectorized([&] {
    const auto second_extent = [&](const Quad3& axes) {
      const Extent own = extent_of(second, broadcast(place.axes).to_local(axes));
      const Quad offset = dot(broadcast(place.origin), axes);
      return Extent{own.low + offset, own.high + offset};
    };
    AxisSearch search(first, second_extent, motion, margin);
    if (search.try_faces(first.face_directions, {}, AxisSource::kFirstFace) &&
        search.try_faces(second.face_directions, place.axes, AxisSource::kSecondFace) &&
        search.try_edges(second.edge_directions, place.axes)) {
      found = search.result();
    }
  });
  return found;
}

std::optional<Separation> find_separation(const Hull& first, const Triangle& second,
                                          const Vec3& motion, double margin) {
  std::optional<Separation> found;
  vectorized([&] {
    const auto& corners = second.corners;
    const auto second_extent = [&](const Quad3& axes) { return extent_of(corners, axes); };
    AxisSearch search(first, second_extent, motion, margin);
    if (!search.try_axes(lane_numbers() < 1, broadcast(normalized(second.area_normal())),
                         AxisSource::kSecondFace) ||
        !search.try_faces(first.face_directions, {}, AxisSource::kFirstFace)) {
      return;
    }
    const auto side = [&](std::size_t i) {
      return EdgeDirection{normalized(corners[(i + 1) % 3] - corners[i])};
    };
    if (search.try_edges(std::array{side(0), side(1), side(2)}, {})) found = search.result();
  });
  return found;
}

}  // namespace switchback
