// Rows of text that a run writes as it goes. A full disk ends the file, and not the run.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "common/platform/output_file.h"

namespace switchback {

class RowFile {
 public:
  // Throws std::system_error.
  RowFile(const std::string& path, EarlierFile earlier) : file_(path, earlier) {}

  // Takes whole rows. A failure is logged, and the file ends at a whole row.
  void write(std::string_view rows);
  // Writes what is buffered, and lets readers find the file at its path from now on.
  void publish();
  // Throws std::system_error unless everything was written.
  void finish();

 private:
  void flush(bool publishing);

  OutputFile file_;
  std::string buffer_;
  std::exception_ptr failure_;
};

}  // namespace switchback
