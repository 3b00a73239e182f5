// The recordings of the player's own games. A file's name tells when and what was played.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

namespace switchback::desktop {

struct StoredReplay {
  std::string path;
  std::uintmax_t size = 0;  // bytes
  std::string own_name;     // if the user has named it, in which case the rest is empty
  std::string time;         // local, as in 2031-05-04 12:00
  std::string mode;
  std::string level;
};

// Empty if there is no home folder.
std::string user_replay_folder();
// For a game that begins at `time`. It makes the folder, or throws std::system_error.
std::string new_replay_path(const std::string& folder, std::time_t time, const std::string& mode,
                            const std::string& level);
// The latest first, and then those that the user has named.
std::vector<StoredReplay> list_replays(const std::string& folder);
// Deletes the oldest until the rest fit. It spares the latest, and any that the user has named.
void limit_replays(const std::string& folder, std::uintmax_t max_size);

}  // namespace switchback::desktop
