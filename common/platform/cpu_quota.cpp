#include "common/platform/cpu_quota.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace switchback {
namespace {

bool names_cpu_controller(const std::string& list) {
  return ("," + list + ",").find(",cpu,") != std::string::npos;
}

// Each line of the file is ID:CONTROLLERS:PATH, and that of v2 has no controllers.
std::string control_group_path(const std::string& root, bool is_v2) {
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(std::getline(std::getline(file, id, ':'), controllers, ':'), path);) {
    if (is_v2 ? controllers.empty() : names_cpu_controller(controllers)) return path;
  }
  return "";
}

// For no quota, v2 has "max" and v1 has -1.
std::optional<double> quota_of_group(const std::string& folder, bool is_v2) {
  double quota = 0;
  double period = 0;
  if (is_v2) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const std::string& root) {
  std::optional<double> least;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // ID PARENT DEVICE TOP MOUNT_POINT OPTIONS... - TYPE SOURCE CONTROLLERS
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 10) continue;
    const std::string& type = words[words.size() - 3];
    const bool is_v2 = type == "cgroup2";
    if (!is_v2 && (type != "cgroup" || !names_cpu_controller(words.back()))) continue;

    // A container's mount may begin at its own group.
    const std::string top = words[3] == "/" ? "" : words[3];
    const std::string path = control_group_path(root, is_v2) + "/";
    if (!path.starts_with(top + "/")) continue;
    const std::string mount_point = root + words[4];
    for (std::size_t end = top.size(); end != std::string::npos; end = path.find('/', end + 1)) {
      const auto quota =
          quota_of_group(mount_point + path.substr(top.size(), end - top.size()), is_v2);
      if (quota) least = std::min(*quota, least.value_or(*quota));
    }
  }
  return least;
}

}  // namespace switchback
