// What std::filesystem lacks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

namespace switchback {

// Makes the folder that holds `path`, and keeps other processes that ask for the same waiting.
// A thread that holds a lock may take it again. Throws std::system_error.
class FolderLock {
 public:
  explicit FolderLock(const std::string& path);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  std::intptr_t handle_ = -1;
  [[maybe_unused]] bool outermost_ = false;
};

// Differs once a file has been written or replaced. All zeros when there is no file.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp file_stamp(const std::string& path);

// In place of std::filesystem's `absolute` and `canonical`, which turn Windows' \\server\share into
// a folder of the current drive.
std::string absolute_path(const std::string& path);
// The same with its links followed, as far as it exists. Both throw std::system_error.
std::string real_path(const std::string& path);

// Why this process may not write to the file, or make files in the folder. False if it may.
std::error_code write_access_error(const std::string& path);
// No rename can replace such a file, as a container may be given.
bool is_mount_point(const std::string& path);
// A new one, which only the user can enter. Throws std::system_error.
std::string make_temporary_folder();

// Paths that lead to whatever this process's streams are.
const char* standard_output_path();
const char* standard_error_path();

// Our folders under $XDG_CONFIG_HOME, $XDG_STATE_HOME and $XDG_CACHE_HOME, or their defaults under
// $HOME. They may not exist yet. Nothing when the environment names no home, but for the state,
// which is then under the account's home. On Windows they are under %APPDATA% and %LOCALAPPDATA%.
std::optional<std::string> user_config_folder();
std::optional<std::string> user_state_folder();
std::optional<std::string> user_cache_folder();

}  // namespace switchback
