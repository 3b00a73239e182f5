// A temporary folder that only the user can enter. It goes with all that it holds.
#pragma once

#include <string>

namespace switchback::desktop {

class PrivateFolder {
 public:
  // Throws std::system_error.
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace switchback::desktop
