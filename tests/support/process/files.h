// Where tests find the project's files, and put their own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace switchback {

// Absolute paths.
std::string source_path(std::string_view relative = "");
std::string program_path(std::string_view name);  // in the build's bin/
// Under ../shared, beside the source root. Nothing if the file is absent: the test then skips.
std::optional<std::string> shared_path(std::string_view relative = "");

// Throws if the file cannot be read.
std::string read_text(const std::string& path);

// A new, empty folder, removed with all that it holds on destruction.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;
  // Makes a file, and any folders in its name. Returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace switchback
