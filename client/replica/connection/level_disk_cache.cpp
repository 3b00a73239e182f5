#include "client/replica/connection/level_disk_cache.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxStored = 8;
constexpr std::string_view kExtension = ".level";

std::string path_of(const std::string& folder, const ContentHash& hash) {
  return folder + "/" + to_hex(hash) + std::string(kExtension);
}

void drop_oldest(const std::string& folder) {
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == kExtension)
      files.emplace_back(entry.last_write_time(), entry.path());
  }
  std::ranges::sort(files, std::greater{});
  for (std::size_t i = kMaxStored; i < files.size(); ++i) std::filesystem::remove(files[i].second);
}

}  // namespace

std::optional<Bytes> load_level_blob(const std::string& folder, const ContentHash& hash) {
  try {
    const auto contents = read_file_if_exists(path_of(folder, hash), kMaxLevelBlobSize);
    if (!contents) return std::nullopt;
    Bytes blob(contents->begin(), contents->end());
    if (content_hash(blob) == hash) return blob;
  } catch (const std::runtime_error& error) {
    log::warning("A cached level cannot be read: {}", error.what());
  }
  return std::nullopt;
}

void store_level_blob(const std::string& folder, ByteView blob) {
  try {
    const std::string path = path_of(folder, content_hash(blob));
    const FolderLock lock(path);
    write_private_file(path, std::string(blob.begin(), blob.end()));
    drop_oldest(folder);
  } catch (const std::runtime_error& error) {
    log::warning("The level cannot be cached: {}", error.what());
  }
}

}  // namespace switchback
