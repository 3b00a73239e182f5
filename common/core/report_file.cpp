#include "common/core/report_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/core/error.h"
#include "common/core/log.h"

namespace switchback {
namespace {

std::string cannot_write(const std::string& path, int error) {
  return fmt::format("{}: cannot be written: {}", path, std::generic_category().message(error));
}

}  // namespace

ReportFile::ReportFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "we")) {
  if (!file_) throw InputError(cannot_write(path_, errno));
  // Only so does a failed write tell how much has reached the file.
  std::setbuf(file_.get(), nullptr);
}

ReportFile::~ReportFile() {
  if (file_) flush();
}

void ReportFile::write(std::string_view text) {
  if (error_ != 0) return;
  pending_ += text;
  if (pending_.size() >= BUFSIZ) flush();
}

void ReportFile::close() {
  flush();
  if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) throw std::runtime_error(cannot_write(path_, error_));
}

void ReportFile::flush() {
  const std::size_t count = std::fwrite(pending_.data(), 1, pending_.size(), file_.get());
  const std::size_t line_end = std::string_view(pending_).substr(0, count).rfind('\n');
  if (line_end != std::string_view::npos) whole_lines_ = size_ + line_end + 1;
  size_ += count;
  if (count < pending_.size()) {
    error_ = errno;
    log::error("{}; it ends here", cannot_write(path_, error_));
    std::error_code ignored;  // a pipe or a device cannot be cut
    std::filesystem::resize_file(path_, whole_lines_, ignored);
  }
  pending_.clear();
}

}  // namespace switchback
