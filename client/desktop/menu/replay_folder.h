// The recordings of the player's own games. A file's name tells when and what was played.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

namespace switchback::desktop {

struct StoredReplay {
  std::string path;
  std::string time;  // local, as in 2031-05-04 12:00
  std::string mode;
  std::string level;
  std::uintmax_t size = 0;  // bytes
};

// Empty if there is no home folder.
std::string user_replay_folder();
// For a game that begins at `time`. It makes the folder, or throws std::system_error.
std::string new_replay_path(const std::string& folder, std::time_t time, const std::string& mode,
                            const std::string& level);
// The latest first. Files with other names, such as those that the user has renamed, are left out.
std::vector<StoredReplay> list_replays(const std::string& folder);
// Of those, deletes each that does not fit beside the later ones.
void limit_replays(const std::string& folder, std::uintmax_t max_size);

}  // namespace switchback::desktop
