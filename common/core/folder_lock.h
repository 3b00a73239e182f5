// Lets processes take turns at changing the files of one folder.
#pragma once

#include <string>

namespace switchback {

// Makes the folder that holds `path`, and keeps other processes that ask for the same waiting.
// Throws std::system_error.
class FolderLock {
 public:
  explicit FolderLock(const std::string& path);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

}  // namespace switchback
