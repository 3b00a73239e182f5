#include "server/tools/lab/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "common/core/error.h"

namespace switchback {

OutputFile::OutputFile(const std::string& path) : path_(path == "-" ? "/dev/stdout" : path) {
  std::error_code error;
  const auto status = std::filesystem::symlink_status(path_, error);
  if (!path_.empty() &&
      (!std::filesystem::exists(status) || std::filesystem::is_regular_file(status))) {
    draft_ = fmt::format("{}.{}.part", path_, getpid());
  }
  stream_.open(draft_.empty() ? path_ : draft_, path == "-" ? std::ios::app : std::ios::trunc);
  if (!stream_) {
    throw InputError(
        fmt::format("{}: cannot be written: {}", path, std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void OutputFile::check() const {
  if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void OutputFile::write(std::string_view text) {
  stream_ << text;
  check();
}

void OutputFile::finish() {
  stream_.close();
  check();
  if (!draft_.empty()) std::filesystem::rename(draft_, path_);
  draft_.clear();
}

}  // namespace switchback
