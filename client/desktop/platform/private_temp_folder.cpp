#include "client/desktop/platform/private_temp_folder.h"

#include <filesystem>
#include <system_error>

#include "common/platform/file_system.h"

namespace switchback::desktop {

PrivateTempFolder::PrivateTempFolder() : path_(make_temporary_folder()) {}

PrivateTempFolder::~PrivateTempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace switchback::desktop
