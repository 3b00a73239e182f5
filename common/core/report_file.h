// A report or a trace, which is opened at the start of a run so that a bad path fails at once.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace switchback {

class ReportFile {
 public:
  // Throws InputError.
  explicit ReportFile(std::string path);
  ReportFile(ReportFile&&) = default;
  ~ReportFile();

  // A failure does not stop the game. It is logged, and the file ends at its last whole line.
  void write(std::string_view text);
  // For a file that is read while it is written.
  void flush();
  // Throws std::runtime_error unless everything was written.
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::string pending_;
  std::size_t size_ = 0;         // of the file
  std::size_t whole_lines_ = 0;  // of those bytes
  int error_ = 0;
};

}  // namespace switchback
