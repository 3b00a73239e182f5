// A temporary folder that only the user can enter. It goes with all that it holds.
#pragma once

#include <string>

namespace switchback::desktop {

class PrivateTempFolder {
 public:
  // Throws std::system_error.
  PrivateTempFolder();
  PrivateTempFolder(const PrivateTempFolder&) = delete;
  PrivateTempFolder& operator=(const PrivateTempFolder&) = delete;
  ~PrivateTempFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace switchback::desktop
