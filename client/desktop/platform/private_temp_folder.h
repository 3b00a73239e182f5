// A temporary folder that only the user can enter. The destructor removes it, with its files.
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
