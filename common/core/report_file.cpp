#include "common/core/report_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "common/core/error.h"

namespace switchback {
namespace {

std::string cannot_write(const std::string& path, int error) {
  return fmt::format("{}: cannot be written: {}", path, std::generic_category().message(error));
}

}  // namespace

ReportFile::ReportFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "we")) {
  if (!file_) throw InputError(cannot_write(path_, errno));
}

void ReportFile::write(std::string_view text) {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) {
    error_ = errno;
  }
}

void ReportFile::flush() {
  if (error_ == 0 && std::fflush(file_.get()) != 0) error_ = errno;
}

void ReportFile::close() {
  if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) throw std::runtime_error(cannot_write(path_, error_));
}

}  // namespace switchback
