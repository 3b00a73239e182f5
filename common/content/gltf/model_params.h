// The [model] table of a vehicle file. docs/guides/models.md explains the keys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

// Of the model's file.
enum class ModelAxis : std::uint8_t { kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };
constexpr auto enum_names(ModelAxis /*tag*/) {
  return std::to_array<std::string_view>({"+x", "-x", "+y", "-y", "+z", "-z"});
}

enum class ModelCollision : std::uint8_t { kBox, kConvex, kCompound };
constexpr auto enum_names(ModelCollision /*tag*/) {
  return std::to_array<std::string_view>({"box", "convex", "compound"});
}

struct ModelWheelParams {
  std::string node;
  Vec3 offset_m;

  void serialize(auto& ar) {
    ar(field("node", node, any().required()), field("offset_m", offset_m, within(25)));
  }
};

struct ModelParams {
  std::string file;
  std::optional<double> scale;
  std::optional<ModelAxis> forward;
  std::optional<ModelAxis> up;
  Vec3 offset_m;
  std::vector<std::string> hide;
  std::optional<std::vector<ModelWheelParams>> wheels;
  bool generated_wheels = false;
  std::optional<std::string> rotor;
  std::optional<ModelCollision> collision;
  std::vector<std::string> collision_nodes;
  bool paint = true;
  std::optional<Vec3> hood_camera_m;

  void serialize(auto& ar) {
    ar(field("file", file, any().at_most(4096).required()),
       field("scale", scale, within(1e-6, 1e6)), field("forward", forward), field("up", up),
       field("offset_m", offset_m, within(25)), field("hide", hide), field("wheel", wheels),
       field("generated_wheels", generated_wheels), field("rotor", rotor),
       field("collision", collision), field("collision_nodes", collision_nodes),
       field("paint", paint), field("hood_camera_m", hood_camera_m, within(50)));
  }
};

}  // namespace switchback
