// A part of a level's space that raises events, or in which the rules differ.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/core/field.h"
#include "common/core/position.h"

namespace switchback {

// What fills a zone's box. A cylinder stands upright.
enum class ZoneShape : std::uint8_t { kBox, kSphere, kCylinder };
constexpr auto enum_names(ZoneShape /*tag*/) {
  return std::to_array<std::string_view>({"box", "sphere", "cylinder"});
}

struct Zone {
  Vec3 center;
  Vec3 size;
  bool slope_limit = true;  // false lets wheels drive on any slope
  std::string name;         // with one, it raises events
  ZoneShape shape = ZoneShape::kBox;
  double heading_deg = 0;

  // Whether any point of a line is in it.
  bool meets(const Vec3& from, const Vec3& to) const;
  bool contains(const Vec3& point) const { return meets(point, point); }

  void serialize(auto& ar) {
    ar(field("center_m", center, within(kMaxLevelSize).required()),
       field("size_m", size, within(0, 2 * kMaxLevelSize).required()),
       field("slope_limit", slope_limit), field("name", name, any().at_most(64)),
       field("shape", shape), field("heading_deg", heading_deg, within(360)));
  }
};

}  // namespace switchback
