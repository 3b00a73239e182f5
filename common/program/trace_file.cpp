#include "common/program/trace_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <iterator>

namespace switchback {

// Every system's page is a multiple of this.
constexpr std::size_t kPageSize = 4096;

TraceFile::TraceFile(const std::string& path, EarlierFile earlier, std::string_view header)
    : file_(path, earlier), room_(kPageSize - header.size()) {
  file_.write(header);
  if (earlier == EarlierFile::kKeep || !std::filesystem::is_regular_file(path) ||
      std::filesystem::is_empty(path))
    file_.publish();
}

// When a process is killed, Linux may stop its write at any boundary between the file's pages. So
// no row crosses one: the last number of a page gains zeros until the page is full.
void TraceFile::add_row(std::initializer_list<std::int64_t> numbers, const Vec3& position) {
  fmt::memory_buffer row;
  fmt::format_to(std::back_inserter(row), "{},{:.6f},{:.6f},{:.6f}\n", fmt::join(numbers, ","),
                 position.x, position.y, position.z);
  if (row.size() > room_) {
    rows_.insert(rows_.size() - 1, room_, '0');
    file_.write(rows_);
    rows_.clear();
    room_ = kPageSize;
  }
  rows_.append(row.data(), row.size());
  room_ -= row.size();
}

void TraceFile::finish() {
  file_.write(rows_);
  file_.finish();
}

}  // namespace switchback
