// Reads the elements of a glTF accessor, once their layout is known to lie within their bytes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "common/core/bytes.h"

namespace switchback::gltf {

struct Layout {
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

  explicit Accessor(const Layout& layout);
  // Makes it sparse.
  void replace(const Layout& indices, const Layout& values);

  std::size_t size() const { return dense_.count; }
  std::size_t components() const { return dense_.components; }
  bool holds_indices() const;
  // For an index under the size.
  Element operator[](std::size_t index) const;

 private:
  Layout dense_;
  Layout sparse_indices_;
  Layout sparse_values_;
};

}  // namespace switchback::gltf
