#include "common/core/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace switchback {

FolderLock::FolderLock(const std::string& path) {
  std::string folder = path.starts_with('/') ? "/" : ".";
  int error = 0;
  for (std::size_t end = path.find('/', 1); end != std::string::npos;
       end = path.find('/', end + 1)) {
    folder = path.substr(0, end);
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST && error == 0) error = errno;
  }
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                            "cannot make the folder " + folder);
  }
  flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
  fsync(descriptor_);  // makes a rename in the folder durable
  close(descriptor_);
}

}  // namespace switchback
