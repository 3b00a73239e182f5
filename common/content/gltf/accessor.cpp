#include "common/content/gltf/accessor.h"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "common/core/assert.h"
#include "common/core/error.h"

namespace switchback::gltf {
namespace {

// Calls `visit` with a number of that type.
template <class Visit>
auto with_type(int type, const Visit& visit) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return visit(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return visit(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return visit(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return visit(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return visit(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return visit(float{});
    default:
      throw InputError(fmt::format("has the component type {}, which glTF does not have", type));
  }
}

bool is_index(const AccessorLayout& layout) {
  const int type = layout.component_type;
  return layout.components == 1 && !layout.normalized &&
         (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
          type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
          type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
}

// With its stride filled in.
AccessorLayout checked(AccessorLayout layout) {
  const std::size_t size =
      layout.components * with_type(layout.component_type, [](auto tag) { return sizeof(tag); });
  if (layout.stride == 0) layout.stride = size;
  if (layout.stride < size) {
    throw InputError(
        fmt::format("has a stride of {} bytes for elements of {}", layout.stride, size));
  }
  if (!layout.bytes || layout.count == 0) return layout;
  const std::size_t room = layout.bytes->size() - std::min(layout.offset, layout.bytes->size());
  if (room < size || (room - size) / layout.stride < layout.count - 1) {
    throw InputError(fmt::format("has {} elements, which run past the {} bytes of its buffer view",
                                 layout.count, layout.bytes->size()));
  }
  return layout;
}

Accessor::Element element_of(const AccessorLayout& layout, std::size_t index,
                             std::size_t first = 0) {
  Accessor::Element element{0, 0, 0, layout.components < 4 ? 1.0 : 0.0};
  if (!layout.bytes) return element;
  const std::uint8_t* bytes = layout.bytes->data() + layout.offset + index * layout.stride;
  with_type(layout.component_type, [&]<class T>(T number) {
    for (std::size_t i = 0; i < std::min(layout.components - first, element.size()); ++i) {
      std::memcpy(&number, bytes + (first + i) * sizeof(T), sizeof(T));
      element[i] = static_cast<double>(number);
      if (std::is_integral_v<T> && layout.normalized) {
        element[i] = std::max(element[i] / std::numeric_limits<T>::max(), -1.0);
      }
    }
  });
  return element;
}

}  // namespace

Accessor::Accessor(const AccessorLayout& layout) : dense_(checked(layout)) {}

void Accessor::replace(const AccessorLayout& indices, const AccessorLayout& values) {
  if (!is_index(indices)) throw InputError("has sparse indices that are not unsigned integers");
  sparse_indices_ = checked(indices);
  sparse_values_ = checked(values);
  double last = -1;
  for (std::size_t i = 0; i < indices.count; ++i) {
    const double index = element_of(sparse_indices_, i)[0];
    if (index <= last || index >= static_cast<double>(size())) {
      throw InputError("has sparse indices that are out of order or out of range");
    }
    last = index;
  }
}

bool Accessor::holds_indices() const { return is_index(dense_); }

Accessor::Element Accessor::column(std::size_t index, std::size_t which) const {
  SB_ASSERT(index < size() && 4 * which < components());
  const auto replaced = [&](std::size_t i) {
    return static_cast<std::size_t>(element_of(sparse_indices_, i)[0]);
  };
  std::size_t low = 0;
  for (std::size_t high = sparse_indices_.count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    replaced(middle) < index ? low = middle + 1 : high = middle;
  }
  const bool is_replaced = low < sparse_indices_.count && replaced(low) == index;
  return is_replaced ? element_of(sparse_values_, low, 4 * which)
                     : element_of(dense_, index, 4 * which);
}

Accessor::Element Accessor::of_vertex(std::size_t index) const {
  if (index < size()) return (*this)[index];
  throw InputError(fmt::format("a mesh uses vertex {}, but has {}, counted from 0", index, size()));
}

}  // namespace switchback::gltf
