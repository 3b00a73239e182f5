#include "client/desktop/platform/font_paths.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <vector>

#include "common/platform/process.h"

namespace switchback::desktop {
namespace {

std::string variable(const char* name, const std::string& otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// That of the client's own prefix, its own folder, and then those of the XDG Base Directory
// Specification.
std::vector<std::filesystem::path> data_folders() {
  std::vector<std::filesystem::path> folders{
      std::filesystem::path(program_file()).parent_path() / "../share",
      std::filesystem::path(program_file()).parent_path(),
      variable("XDG_DATA_HOME", variable("HOME", "") + "/.local/share")};
  std::istringstream shared(variable("XDG_DATA_DIRS", "/usr/local/share") + ":/usr/share");
  for (std::string folder; std::getline(shared, folder, ':');) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

// Each distribution has its own name for a font's folder.
std::optional<std::string> find_in(std::initializer_list<const char*> places,
                                   const std::string& file) {
  for (const std::filesystem::path& data : data_folders()) {
    for (const char* place : places) {
      const std::filesystem::path path = data / "fonts" / place / file;
      if (std::ifstream(path)) return path.string();
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_font(const std::string& weight) {
  return find_in({"", "opentype/inter", "inter", "rsms-inter-fonts", "OTF"},
                 "Inter-" + weight + ".otf");
}

std::optional<std::string> find_chinese_font() {
  return find_in({"", "truetype/wqy", "wqy-microhei", "wqy-microhei-fonts",
                  "wenquanyi/wqy-microhei", "truetype"},
                 "wqy-microhei.ttc");
}

}  // namespace switchback::desktop
