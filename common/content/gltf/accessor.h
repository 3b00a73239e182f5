// Reads the elements of a glTF accessor, once their layout is known to lie within their bytes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "common/core/bytes.h"
#include "common/core/vec.h"

namespace switchback::gltf {

struct AccessorLayout {
  std::optional<ByteView> bytes;  // with none, every number is 0
  std::size_t offset = 0;
  std::size_t stride = 0;  // 0 is tightly packed
  int component_type = 0;  // as glTF numbers them
  std::size_t components = 1;
  std::size_t count = 0;
  bool normalized = false;
};

// The constructor and `replace` throw InputError with the reason.
class Accessor {
 public:
  // A fourth component that is not stored is 1.
  using Element = std::array<double, 4>;

  explicit Accessor(const AccessorLayout& layout);
  // Makes it sparse.
  void replace(const AccessorLayout& indices, const AccessorLayout& values);

  std::size_t size() const { return dense_.count; }
  std::size_t components() const { return dense_.components; }
  bool holds_indices() const;
  Element operator[](std::size_t index) const { return column(index, 0); }
  // One of the four of a 4 by 4 matrix.
  Element column(std::size_t index, std::size_t which) const;
  // For an index that a mesh gives. Throws InputError past the size.
  Element of_vertex(std::size_t index) const;

 private:
  AccessorLayout dense_;
  AccessorLayout sparse_indices_;
  AccessorLayout sparse_values_;
};

inline Vec3 xyz(const Accessor::Element& element) { return {element[0], element[1], element[2]}; }

}  // namespace switchback::gltf
