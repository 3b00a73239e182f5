#include "common/content/gltf/external_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/content/text/text_file.h"
#include "common/core/error.h"

namespace switchback::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxBytes = 1024 * kMebibyte;

fs::path as_path(std::string_view uri) {
  std::string name(uri);
  std::ranges::replace(name, '\\', '/');  // as typed on Windows
  return fs::path(name).lexically_normal();
}

bool is_relative(const fs::path& path) {
  return !path.has_root_path() && !path.empty() && !path.begin()->string().ends_with(':');
}

// Windows ignores case, and tinygltf takes a plus for a space.
std::string normalized_name(const fs::path& name) {
  std::string text = lower_case(name.string());
  std::ranges::replace(text, '+', ' ');
  return text;
}

fs::path find_under(fs::path folder, const fs::path& relative) {
  for (const fs::path& name : relative) {
    std::error_code error;
    fs::path found = folder / name;
    if (!fs::exists(found, error)) {
      for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const fs::path other = entry.path().filename();
        if (normalized_name(other) == normalized_name(name)) found = folder / other;
      }
    }
    folder = found;
  }
  return folder;
}

}  // namespace

std::string ExternalFiles::read_buffer(std::string_view uri) {
  const fs::path path = as_path(uri);
  if (!is_relative(path) || *path.begin() == "..") {
    throw InputError("is not a file in or under the model's folder");
  }
  return read(find_under(folder_, path));
}

std::string ExternalFiles::read_picture(std::string_view uri) {
  // A path on its author's disk, or an address, can only mean a file beside the model.
  const fs::path path = as_path(uri);
  return read(find_under(folder_, is_relative(path) ? path : path.filename()));
}

std::string ExternalFiles::read(const fs::path& path) {
  if (requested_paths_ != nullptr) requested_paths_->push_back(path.string());
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError("is missing");
  if (bytes_read_ + size > kMaxBytes) {
    throw InputError(
        fmt::format("takes the model past its limit of {} MiB", kMaxBytes / kMebibyte));
  }
  bytes_read_ += size;
  return read_file(path.string(), kMaxBytes);
}

std::string without_percent_escapes(std::string_view uri) {
  std::string plain;
  while (!uri.empty()) {
    unsigned code = 0;
    const bool is_escape = uri[0] == '%' && uri.size() >= 3 &&
                           std::from_chars(&uri[1], &uri[1] + 2, code, 16).ptr == &uri[1] + 2;
    plain += is_escape ? static_cast<char>(code) : uri[0];
    uri.remove_prefix(is_escape ? 3 : 1);
  }
  return plain;
}

}  // namespace switchback::gltf
