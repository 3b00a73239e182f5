#include "client/desktop/menu/replay_folder.h"

#include <fmt/chrono.h>
#include <algorithm>
#include <filesystem>
#include <functional>
#include <string_view>
#include <tuple>
#include "common/platform/file_system.h"
#include "proto/content/blob.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {
namespace {

constexpr std::size_t kMaxReplayNamePart = 64;  // bytes
constexpr std::size_t kTimeSize = std::string_view("0000-00-00 00.00.00, ").size();

// What every file system takes, and without the comma that separates the parts.
std::string replay_name_part(const std::string& text) {
  std::string part = plain_text(text, kMaxReplayNamePart);
  std::ranges::replace_if(
      part,
      [](char c) { return std::string_view(R"(/\:*?"<>|,)").find(c) != std::string_view::npos; },
      ' ');
  return part;
}

// The hash tells a name that the client gave from any that the user has made of it.
std::string with_hash(std::string_view name) {
  const ContentHash hash = content_hash(Bytes(name.begin(), name.end()));
  return fmt::format("{} [{:02x}{:02x}{:02x}]", name, hash[0], hash[1], hash[2]);
}

}  // namespace

std::string user_replay_folder() {
  const std::optional<std::string> state = user_state_folder();
  return state ? *state + "/replays" : "";
}

std::string new_replay_path(const std::string& folder, std::time_t time, const std::string& mode,
                            const std::string& level) {
  std::filesystem::create_directories(folder);
  const std::string name = fmt::format("{:%Y-%m-%d %H.%M.%S}, {}, {}", fmt::localtime(time),
                                       replay_name_part(mode), replay_name_part(level));
  return fmt::format("{}/{}.sbrec", folder, with_hash(name));
}

std::vector<StoredReplay> list_replays(const std::string& folder) {
  std::vector<StoredReplay> replays;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::uintmax_t size = entry.file_size(error);
    if (error || entry.path().extension() != ".sbrec") continue;
    StoredReplay& replay = replays.emplace_back(StoredReplay{entry.path().string(), size});
    const std::string stem = entry.path().stem().string();
    const std::string name = stem.substr(0, stem.rfind(" ["));
    const std::size_t comma = name.find(", ", kTimeSize);
    if (comma == std::string::npos || with_hash(name) != stem) {
      replay.own_name = stem;
      continue;
    }
    replay.time = name.substr(0, 13) + ":" + name.substr(14, 2);
    replay.mode = name.substr(kTimeSize, comma - kTimeSize);
    replay.level = name.substr(comma + 2);
  }
  std::ranges::sort(replays, std::greater(),
                    [](const StoredReplay& replay) { return std::tie(replay.time, replay.path); });
  return replays;
}

void limit_replays(const std::string& folder, std::uintmax_t max_size) {
  std::uintmax_t total = 0;
  for (const StoredReplay& replay : list_replays(folder)) {
    if (!replay.own_name.empty()) continue;
    const bool is_latest = total == 0;
    total += replay.size;
    if (std::error_code error; total > max_size && !is_latest)
      std::filesystem::remove(replay.path, error);
  }
}

}  // namespace switchback::desktop
