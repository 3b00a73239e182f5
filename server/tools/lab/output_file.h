// A file that appears whole or not at all.
#pragma once

#include <fstream>
#include <string>
#include <string_view>

namespace switchback {

class OutputFile {
 public:
  // "-" is standard output. That, a pipe or a link is written directly. Throws InputError when the
  // file cannot be made.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // These throw when the disk is full.
  void write(std::string_view text);
  void finish();

 private:
  void check() const;

  std::string path_;
  std::string draft_;  // empty when there is none
  std::ofstream stream_;
};

}  // namespace switchback
