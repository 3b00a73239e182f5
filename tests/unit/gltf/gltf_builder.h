// Writes glTF and GLB files for tests, from pieces of JSON.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/box.h"

namespace switchback {

std::string data_uri(std::string_view type, std::string_view bytes);

class GltfBuilder {
 public:
  // Appends to a top-level list such as "nodes". This and the others return the new index.
  int add(const std::string& list, const std::string& json);
  template <class T>
  int view(const std::vector<T>& numbers, const std::string& more = "") {
    return view_of({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)},
                   more);
  }
  // `more` is JSON that starts with a comma.
  int view_of(std::string_view bytes, const std::string& more = "");
  int accessor(int view, int component_type, const char* type, std::size_t count,
               const std::string& more = "");
  int floats(const std::vector<float>& numbers, int components);
  int material(const std::string& name, const Vec3& linear = {1, 1, 1},
               const std::string& more = "");
  // A material, and the image that `image_json` describes.
  int textured(const std::string& image_json, const std::string& more_of_the_reference = "");
  // A mesh of one primitive.
  int mesh(int positions, const std::string& more = "", const std::string& more_attributes = "");
  int node(const std::string& name, int mesh, const std::string& more = "");

  // Each is a node with a mesh of its own, in our axes, and textured by its x and y.
  int triangles(const std::string& name, std::span<const Vec3> corners, int material = -1);
  int box(const std::string& name, const Box& box, int material = -1);
  int sheet(const std::string& name, const Box& box, int material = -1);  // only its top
  int ball(const std::string& name, const Vec3& center, double radius, int rings,
           int material = -1);

  // With no URI, the buffer goes in a data URI.
  std::string gltf(const std::string& buffer_uri = "") const;
  std::string glb() const;
  const std::string& buffer() const { return buffer_; }

 private:
  std::string json(const std::string& more_of_the_buffer) const;

  std::map<std::string, std::vector<std::string>> lists_;
  std::string buffer_;
};

}  // namespace switchback
