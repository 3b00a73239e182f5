// Finds a model's wheels among its connected pieces, by their shapes, places and names.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/content/gltf/mesh_pieces.h"
#include "common/content/gltf/vehicle_meshes.h"

namespace switchback::gltf {

struct WheelShape {
  Box bounds;  // along the axes that it was found with
  std::size_t node = 0;
  bool is_named = false;
  bool is_circular = false;
  std::optional<std::size_t> axle;  // the piece that it is one end of

  double radius() const { return bounds.half_size().z; }
};

class WheelFinder {
 public:
  // The parts must outlive this. `is_listed` marks the nodes that are wheels whatever their names.
  WheelFinder(const Scene& scene, const MeshParts& parts, const std::vector<bool>& is_listed);

  // These two take the model to face along `axes`, which are among the scene's own. The first finds
  // the wheels that it stands on. The second finds the lowest of those that are named as wheels,
  // wherever they lie.
  std::vector<WheelShape> standing_wheels(const Basis& axes) const;
  std::vector<WheelShape> named_wheels(const Basis& axes) const;

  // Whether these are only the hollows of a body that comes without its wheels.
  bool are_wheel_wells(const std::vector<WheelShape>& shapes, const Basis& axes) const;

  // Moves the wheels' triangles out of the parts that this was made with, after which it is spent.
  std::vector<ModelWheel> take(const std::vector<WheelShape>& shapes, const Basis& axes,
                               MeshParts& parts) const;

 private:
  std::vector<WheelShape> round_shapes(const Basis& axes) const;
  void add_tread(WheelShape& wheel, const Basis& axes) const;
  void add_axle_ends(const WheelShape& axle, const Basis& axes,
                     std::vector<WheelShape>& shapes) const;
  bool is_within(std::size_t piece, const WheelShape& wheel, const Basis& axes) const;

  const Scene& scene_;
  const MeshParts& parts_;
  Box bounds_;
  MeshPieces pieces_;
  std::vector<bool> is_named_;           // each part
  std::vector<WheelShape> named_nodes_;  // each with all under it, along the scene's axes
};

}  // namespace switchback::gltf
