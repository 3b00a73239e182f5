#include "client/desktop/platform/system_files.h"

#include <fstream>

namespace switchback::desktop {

std::optional<std::string> find_font(const std::string& weight) {
  for (const char* folder : {"opentype/inter", "inter", "rsms-inter-fonts", "OTF"}) {
    std::string path = std::string("/usr/share/fonts/") + folder + "/Inter-" + weight + ".otf";
    if (std::ifstream(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> find_chinese_font() {
  for (const char* folder : {"truetype/wqy", "wqy-microhei", "wqy-microhei-fonts",
                             "wenquanyi/wqy-microhei", "truetype"}) {
    std::string path = std::string("/usr/share/fonts/") + folder + "/wqy-microhei.ttc";
    if (std::ifstream(path)) return path;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
