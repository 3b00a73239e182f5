// The CPU time that a container or a systemd unit allows this process. oneTBB 2021 does not read
// it.
#pragma once

#include <optional>
#include <string>

namespace switchback {

// In cores: the least quota of its control group and of those above it, under cgroup v2 or v1.
// Nothing if none has one. /proc and the groups' files are looked for under `root`.
std::optional<double> cpu_quota(const std::string& root = "");

}  // namespace switchback
