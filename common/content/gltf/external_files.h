// The buffers and pictures that a glTF file names, found on the local disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace switchback::gltf {

class ExternalFiles {
 public:
  // `requested_paths`, if given, gains the path of each file that is looked for.
  ExternalFiles(const std::string& model_path, std::vector<std::string>* requested_paths)
      : folder_(std::filesystem::path(model_path).parent_path()),
        requested_paths_(requested_paths) {}

  // Each takes a URI without its percent escapes, and throws InputError with the reason. A buffer's
  // bytes can reach clients as they are, so it must lie in or under the model's folder.
  std::string read_buffer(std::string_view uri);
  std::string read_picture(std::string_view uri);

 private:
  std::string read(const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::vector<std::string>* requested_paths_;
  std::uintmax_t bytes_read_ = 0;
};

std::string without_percent_escapes(std::string_view uri);

}  // namespace switchback::gltf
