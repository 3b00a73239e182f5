// Collects what is wrong with one file, so that its user learns of everything at once.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace switchback {

class FileReport {
 public:
  static constexpr std::size_t kMaxReportEntries = 50;

  explicit FileReport(std::string file) : file_(std::move(file)) {}

  // Lines count from 1.
  void add(int line, std::string_view key, std::string_view reason);
  bool empty() const { return entries_.empty(); }
  // A full report only counts what is added.
  bool full() const { return entries_.size() >= kMaxReportEntries; }

  // "file:line: key: reason" for each entry, in order of line.
  std::vector<std::string> messages() const;
  // Throws InputErrors with all of the messages.
  void throw_if_any() const;

 private:
  std::string file_;
  std::vector<std::pair<int, std::string>> entries_;
  std::size_t left_out_ = 0;
};

}  // namespace switchback
