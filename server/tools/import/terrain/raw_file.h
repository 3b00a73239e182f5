// Reads samples from a file with no header: unsigned numbers of 8 or 16 bits, or floats of 32.
#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <string>

#include "server/tools/import/terrain/options.h"

namespace switchback::importer {

class RawFile {
 public:
  RawFile(const std::string& path, int bits);

  // `first` counts samples. Throws InputError.
  void read(std::int64_t first, ByteOrder order, std::span<double> values);

 private:
  std::string path_;
  std::ifstream stream_;
  int sample_bytes_;
};

}  // namespace switchback::importer
