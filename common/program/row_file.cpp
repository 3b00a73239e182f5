#include "common/program/row_file.h"

#include <system_error>

#include "common/platform/log.h"

namespace switchback {

constexpr std::size_t kRowBufferSize = 8192;

void RowFile::write(std::string_view rows) {
  buffer_ += rows;
  if (buffer_.size() >= kRowBufferSize) flush(false);
}

void RowFile::publish() { flush(true); }

void RowFile::finish() {
  flush(false);
  if (failure_) std::rethrow_exception(failure_);
  file_.finish();
}

void RowFile::flush(bool publishing) {
  const std::size_t start = file_.size();
  try {
    if (!failure_) file_.write(buffer_);
    if (!failure_ && publishing) file_.publish();
  } catch (const std::system_error& error) {
    log::error("{}; it ends here", error.what());
    const std::string_view written = std::string_view(buffer_).substr(0, file_.size() - start);
    file_.truncate(start + written.rfind('\n') + 1);
    failure_ = std::current_exception();
  }
  buffer_.clear();
}

}  // namespace switchback
