// The user's own vehicles, levels and modes, as files in a folder or linked from it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>
#include "client/desktop/menu/mode_list.h"
#include "common/platform/file_system.h"

namespace switchback {
struct VehicleParams;
}

namespace switchback::desktop {

inline constexpr std::size_t kMaxLibraryItems = 500;

struct LibraryItem {
  enum class Kind : std::uint8_t { kVehicle, kLevel, kMode };

  Kind kind = Kind::kVehicle;
  std::string path;  // absolute
  std::string name;
  std::string error;  // why it cannot be used, if it cannot
  std::string link;   // the entry of library.toml that lists it, if any
  FileStamp stamp{};
  std::shared_ptr<const VehicleParams> vehicle;  // of a vehicle with no error
  bool has_model = false;                        // it is a vehicle with a glTF file
  bool has_course = false;                       // it is a level to race on
  ListedMode mode;                               // of a mode with no error
};

// These take a while. A level is only named, and not loaded.

// What is in the folder's vehicles/, levels/ and modes/, and what its library.toml lists, by kind
// and name. Items of `known` whose files have not changed are not read again.
std::vector<LibraryItem> scan_library(const std::string& folder,
                                      std::span<const LibraryItem> known);
// Imports a model or a track into the folder. Anything else may name files beside it, so it stays
// where it is and is linked. Returns the item's path. Throws std::runtime_error, and adds nothing.
std::string add_to_library(const std::string& folder, const std::string& path);
// The file itself stays.
void remove_library_link(const std::string& folder, const std::string& link);

}  // namespace switchback::desktop
