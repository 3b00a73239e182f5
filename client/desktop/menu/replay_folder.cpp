#include "client/desktop/menu/replay_folder.h"

#include <fmt/chrono.h>
#include <algorithm>
#include <filesystem>
#include <functional>
#include <string_view>
#include "common/platform/file_system.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {
namespace {

constexpr std::size_t kMaxReplayNamePart = 64;  // bytes
constexpr std::string_view kTimePattern = "0000-00-00 00.00.00, ";

// What every file system takes, and without the comma that separates the parts.
std::string replay_name_part(const std::string& text) {
  std::string part = plain_text(text, kMaxReplayNamePart);
  std::ranges::replace_if(
      part,
      [](char c) { return std::string_view(R"(/\:*?"<>|,)").find(c) != std::string_view::npos; },
      ' ');
  return part;
}

bool starts_with_time(std::string_view name) {
  return std::ranges::equal(
      name.substr(0, kTimePattern.size()), kTimePattern,
      [](char c, char wanted) { return wanted == '0' ? c >= '0' && c <= '9' : c == wanted; });
}

}  // namespace

std::string user_replay_folder() {
  const std::optional<std::string> state = user_state_folder();
  return state ? *state + "/replays" : "";
}

std::string new_replay_path(const std::string& folder, std::time_t time, const std::string& mode,
                            const std::string& level) {
  std::filesystem::create_directories(folder);
  return fmt::format("{}/{:%Y-%m-%d %H.%M.%S}, {}, {}.sbrec", folder, fmt::localtime(time),
                     replay_name_part(mode), replay_name_part(level));
}

std::vector<StoredReplay> list_replays(const std::string& folder) {
  std::vector<StoredReplay> replays;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().stem().string();
    const std::size_t comma = name.find(", ", kTimePattern.size());
    const std::uintmax_t size = entry.file_size(error);
    if (error || entry.path().extension() != ".sbrec" || !starts_with_time(name) ||
        comma == std::string::npos)
      continue;
    replays.push_back({entry.path().string(), name.substr(0, 13) + ":" + name.substr(14, 2),
                       name.substr(kTimePattern.size(), comma - kTimePattern.size()),
                       name.substr(comma + 2), size});
  }
  std::ranges::sort(replays, std::greater(), &StoredReplay::path);
  return replays;
}

void limit_replays(const std::string& folder, std::uintmax_t max_size) {
  for (const StoredReplay& replay : list_replays(folder)) {
    std::error_code error;
    if (replay.size <= max_size) {
      max_size -= replay.size;
    } else {
      std::filesystem::remove(replay.path, error);
    }
  }
}

}  // namespace switchback::desktop
