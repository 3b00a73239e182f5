#include "common/platform/input_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/file_system.h"

namespace switchback {
namespace {

thread_local const InputConfinement* confinement = nullptr;
std::mutex input_paths_mutex;
std::set<std::string> input_paths;

std::string size_text(std::size_t size) {
  if (size % (1 << 20) == 0) return fmt::format("{} MiB", size >> 20);
  return fmt::format("{} bytes", size);
}

}  // namespace

std::optional<std::string> read_file_if_exists(const std::string& path, std::size_t max_size) {
  const auto refusal = [&](const std::string& reason) {
    return InputError(fmt::format("{}: {}", printable(path), reason));
  };
  const auto too_large = [&] { return refusal("is over the limit of " + size_text(max_size)); };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw refusal("is a folder, not a file");
  const InputFile file = open_input(path);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw refusal("cannot be read: " + std::generic_category().message(errno));

  const std::uint64_t size = regular_file_size(file).value_or(0);
  if (size > max_size) throw too_large();
  std::string bytes;
  bytes.reserve(size);
  std::string chunk(65536, '\0');
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) throw refusal("cannot be read to its end");
    if (bytes.size() + count > max_size) throw too_large();
    bytes.append(chunk, 0, count);
  }
  return bytes;
}

InputConfinement::InputConfinement(const std::string& folder)
    : folder_(folder.empty() ? "." : folder), outer_(std::exchange(confinement, this)) {}
InputConfinement::~InputConfinement() { confinement = outer_; }

void InputConfinement::check(const std::string& path) const {
  namespace fs = std::filesystem;
  const auto real = [](const std::string& given) { return fs::path(real_path(given)); };
  const fs::path within = real(path).lexically_relative(real(folder_));
  if (within.empty() || *within.begin() == "..")
    throw InputError(printable(path) + ": is outside the folder " + printable(folder_));
}

void note_input(const std::string& path) {
  if (confinement != nullptr) confinement->check(path);
  const std::scoped_lock lock(input_paths_mutex);
  input_paths.insert(path);
}

std::set<std::string> noted_inputs() {
  const std::scoped_lock lock(input_paths_mutex);
  return input_paths;
}

}  // namespace switchback
