// Recognizes files of the wrong format, so that a refusal can say what they are and what to do.
#pragma once

#include <cstdint>
#include <string>

namespace switchback {

// What a file is wanted as.
enum class FileRole : std::uint8_t { kToml, kTable, kModel, kTrack, kTerrain, kPicture };

// Throws InputError if the file's first bytes, or else its name, show a format that is not read in
// that role. It leaves any other file, and one that cannot be read, to the role's own reader.
void refuse_other_formats(const std::string& path, FileRole role);

}  // namespace switchback
