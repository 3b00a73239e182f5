#include "tests/support/process/files.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "common/platform/file_system.h"
#include "common/platform/process.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

// Found at run time, so that the compiled code is the same in every checkout.
fs::path build_root() {
  fs::path folder = program_file();
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    if (fs::exists(folder / "source-root.txt")) return folder;
  }
  throw std::runtime_error("tests must run from their build folder");
}

}  // namespace

std::string source_path(std::string_view relative) {
  const fs::path root = read_text((build_root() / "source-root.txt").string());
  return (relative.empty() ? root : root / relative).string();
}

std::string program_path(std::string_view name) { return (build_root() / "bin" / name).string(); }

std::optional<std::string> shared_path(std::string_view relative) {
  fs::path path = fs::path(source_path()).parent_path() / "shared";
  if (!relative.empty()) path /= relative;
  if (!fs::exists(path)) return std::nullopt;
  return path.string();
}

std::string read_text(const std::string& path) {
  const std::ifstream file(fs::path(path), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

TemporaryDirectory::TemporaryDirectory() : path_(make_temporary_folder()) {}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryDirectory::path(std::string_view name) const {
  return (fs::path(path_) / name).string();
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view bytes) const {
  const fs::path target = path(name);
  fs::create_directories(target.parent_path());
  std::ofstream file(target, std::ios::binary);
  if (!(file << bytes).flush()) throw std::runtime_error("cannot write " + target.string());
  return target.string();
}

}  // namespace switchback
