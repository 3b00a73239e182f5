#include "common/core/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

#include "common/core/folder_lock.h"
#include "common/core/log.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // as in Linux, which then reports the loop

fs::path next_numbered_name(const fs::path& path) {
  const std::string prefix = path.stem().string() + "-";
  const std::string suffix = path.extension();
  std::uint64_t highest = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    std::uint64_t number = 0;
    const auto [rest, error] =
        std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    if (error == std::errc{} && rest == suffix && number != UINT64_MAX) {
      highest = std::max(highest, number);
    }
  }
  return path.parent_path() / fmt::format("{}{}{}", prefix, highest + 1, suffix);
}

void move_to_numbered_name(const fs::path& path) {
  if (!fs::exists(path) || fs::is_empty(path)) return;
  const fs::path numbered = next_numbered_name(path);
  fs::rename(path, numbered);
  log::info("kept the earlier {} as {}", path.string(), numbered.filename().string());
}

}  // namespace

fs::path output_target(const std::string& path) {
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::weakly_canonical(target.parent_path(), error);
    // /dev/stdout and /dev/fd lead there, and stand for a file that the shell has opened.
    if (error || folder.string().starts_with("/proc/")) break;
    target = folder / target.filename();
    const fs::file_status status = fs::symlink_status(target, error);
    if (!fs::exists(status) || fs::is_regular_file(status)) return target;
    if (!fs::is_symlink(status)) break;
    target = folder / fs::read_symlink(target, error);
  }
  return {};
}

OutputFile::OutputFile(std::string path, EarlierFile earlier, unsigned permissions)
    : path_(std::move(path)), earlier_(earlier), target_(output_target(path_)) {
  if (target_.empty()) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  if (struct stat status{}; stat(target_.c_str(), &status) == 0) {
    check(earlier == EarlierFile::kKeep || access(target_.c_str(), W_OK) == 0);
    permissions &= status.st_mode | S_IWUSR;
  } else {
    check(errno == ENOENT);
  }
  for (int number = 1; descriptor_ < 0; ++number) {
    draft_ = target_.parent_path() / fmt::format(".switchback-{}.part", number);
    descriptor_ =
        open(draft_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    check(descriptor_ >= 0 || errno == EEXIST);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    check(count >= 0);
    bytes.remove_prefix(static_cast<std::size_t>(count));
    size_ += static_cast<std::size_t>(count);
  }
}

void OutputFile::truncate(std::size_t size) {
  if (!target_.empty() && ftruncate(descriptor_, static_cast<off_t>(size)) == 0) size_ = size;
}

void OutputFile::publish() {
  if (draft_.empty()) return;
  // If this fails, the draft stays, and the error names it.
  const fs::path draft = std::exchange(draft_, {});
  std::optional<FolderLock> lock;
  try {
    if (earlier_ == EarlierFile::kKeep) {
      lock.emplace(target_);
      move_to_numbered_name(target_);
    }
    fs::rename(draft, target_);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(),
                            fmt::format("{}: cannot be moved to {}", draft.string(), path_));
  }
}

void OutputFile::finish() {
  check(draft_.empty() || fsync(descriptor_) == 0);
  check(close(std::exchange(descriptor_, -1)) == 0);
  publish();
}

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), path_ + ": cannot be written");
}

void write_file(const std::string& path, std::string_view bytes, EarlierFile earlier) {
  OutputFile file(path, earlier);
  file.write(bytes);
  file.finish();
}

void write_private_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path, EarlierFile::kReplace, S_IRUSR | S_IWUSR);
  file.write(bytes);
  file.finish();
}

}  // namespace switchback
