// What GDAL does not check of an ESRI ASCII grid: it reads a typo as 0, and ignores spare values.
#pragma once

#include <istream>
#include <string>

namespace switchback::importer {

// Throws InputError unless the header is followed by one number for each sample.
void check_ascii_grid(std::istream& text, const std::string& file, int columns, int rows);

}  // namespace switchback::importer
