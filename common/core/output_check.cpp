#include "common/core/output_check.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>

#include "common/core/error.h"
#include "common/core/output_file.h"

namespace switchback {
namespace {

// Only the readers know every file, since a level names models and a model names pictures.
std::mutex inputs_mutex;
std::set<std::string>& noted_inputs() {
  static std::set<std::string> paths;
  return paths;
}

// Either may be yet to be made. Any number of outputs may share a stream, such as /dev/null.
bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (std::filesystem::is_regular_file(a, error)) return std::filesystem::equivalent(a, b, error);
  const std::filesystem::path target = output_target(a);
  return !target.empty() && target == output_target(b);
}

// Empty if there is no such file.
std::string start_of(const std::string& path) {
  std::string start(64, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  return start.substr(0, static_cast<std::size_t>(file.gcount()));
}

// Such as one that a container is given. No rename can replace it.
bool is_mounted_alone(const std::string& path) {
  struct statx status{};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

void check_output(const OutputOption& output, const std::string& path) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {} {}", output.name, path, reason));
  };
  std::error_code error;
  if (path.empty()) throw InputError(output.name + ": must name a file");
  if (std::filesystem::is_directory(path, error)) throw refusal("is a folder");
  const std::scoped_lock lock(inputs_mutex);
  for (const std::string& input : noted_inputs()) {
    if (!is_same_file(path, input)) continue;
    throw refusal(fmt::format("would overwrite {}, which this run reads", input));
  }
  if (output_target(path).empty()) {
    // Opening a named pipe would wait for its reader, and closing it would end that.
    if (access(path.c_str(), W_OK) == 0) return;
    throw refusal("cannot be written: " + std::generic_category().message(errno));
  }
  if (is_same_file(path, "/dev/stderr")) throw refusal("is also standard error");
  if (is_mounted_alone(path)) throw refusal("is mounted by itself; mount its folder");
  const std::string start = start_of(path);
  // Even under a numbered name, its server would no longer find it.
  if (start.starts_with("SQLite format") || start.starts_with("switchback-secret-key")) {
    throw refusal("is a database or a key, so it stays. Give another name");
  }
  if (!start.empty() && !start.starts_with(output.signature)) {
    throw refusal(
        fmt::format("is not {}, so it stays. Move it, or give another name", output.kind));
  }
  const std::string folder = output_target(path).parent_path();
  if (access(folder.c_str(), W_OK) != 0) {
    throw refusal(
        fmt::format("cannot be written in {}: {}", folder, std::generic_category().message(errno)));
  }
  try {
    const OutputFile trial(path,
                           output.signature.empty() ? EarlierFile::kKeep : EarlierFile::kReplace);
  } catch (const std::system_error& failure) {
    throw InputError(fmt::format("{}: {}", output.name, failure.what()));
  }
}

}  // namespace

void note_input(const std::string& path) {
  const std::scoped_lock lock(inputs_mutex);
  noted_inputs().insert(path);
}

void check_outputs(const std::vector<OutputOption>& outputs) {
  for (const OutputOption& output : outputs) {
    if (!output.path) continue;
    for (const OutputOption& other : outputs) {
      if (&other == &output || !other.path || !is_same_file(*output.path, *other.path)) continue;
      throw InputError(
          fmt::format("{} and {} name the same file, {}", output.name, other.name, *output.path));
    }
    check_output(output, *output.path);
  }
}

}  // namespace switchback
