#include "common/platform/output_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

#include "common/core/assert.h"
#include "common/platform/file_descriptor.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;  // as in Linux, which then reports the loop

fs::path next_numbered_name(const fs::path& path) {
  const std::string prefix = path.stem().string() + "-";
  const std::string suffix = path.extension().string();
  std::uint64_t highest = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
    const std::string name = entry.path().filename().string();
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

fs::path output_target(const std::string& path) try {
  std::error_code error;
  fs::path target = absolute_path(path);
  for (int links = 0; links < kMaxLinks; ++links) {
    const fs::path folder = real_path(target.parent_path().string());
    if (is_descriptor_folder(folder)) break;
    target = folder / target.filename();
    const fs::file_status status = fs::symlink_status(target, error);
    if (!fs::exists(status) || fs::is_regular_file(status)) return target;
    if (!fs::is_symlink(status)) break;
    target = folder / fs::read_symlink(target, error);
  }
  return {};
} catch (const std::system_error&) {
  return {};  // and opening it gives the reason
}

OutputFile::OutputFile(std::string path, EarlierFile earlier, fs::perms permissions)
    : path_(std::move(path)), earlier_(earlier), target_(output_target(path_)) {
  if (target_.empty()) {
    descriptor_ = open_descriptor(path_);
    check(descriptor_ >= 0);
    return;
  }
  std::error_code error;
  if (const fs::file_status status = fs::status(target_, error); !error) {
    if (earlier == EarlierFile::kReplace) error = write_access_error(target_.string());
    permissions &= status.permissions() | fs::perms::owner_write;
  }
  if (error && error != std::errc::no_such_file_or_directory) fail(error);
  for (int number = 1; descriptor_ < 0; ++number) {
    draft_ = target_.parent_path() / fmt::format(".switchback-{}.part", number);
    descriptor_ = create_descriptor(draft_, permissions);
    check(descriptor_ >= 0 || errno == EEXIST);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close_descriptor(descriptor_);
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  SB_ASSERT(descriptor_ >= 0);
  while (!bytes.empty()) {
    const std::ptrdiff_t count = write_descriptor(descriptor_, bytes);
    check(count >= 0);
    bytes.remove_prefix(static_cast<std::size_t>(count));
    size_ += static_cast<std::size_t>(count);
  }
}

void OutputFile::truncate(std::size_t size) {
  SB_ASSERT(size <= size_);
  if (!target_.empty() && truncate_descriptor(descriptor_, size)) size_ = size;
}

void OutputFile::publish() {
  if (draft_.empty()) return;
  // If this fails, the draft stays, and the error names it.
  const fs::path draft = std::exchange(draft_, {});
  std::optional<FolderLock> lock;
  try {
    if (earlier_ == EarlierFile::kKeep) {
      lock.emplace(target_.string());
      move_to_numbered_name(target_);
    }
    replace_file(draft, target_);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(),
                            fmt::format("{}: cannot be moved to {}", draft.string(), path_));
  }
}

void OutputFile::finish() {
  SB_ASSERT(descriptor_ >= 0);
  check(draft_.empty() || sync_descriptor(descriptor_));
  check(close_descriptor(std::exchange(descriptor_, -1)));
  publish();
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail({errno, std::generic_category()});
}

void OutputFile::fail(std::error_code error) const {
  throw std::system_error(error, path_ + ": cannot be written");
}

void write_file(const std::string& path, std::string_view bytes, EarlierFile earlier) {
  OutputFile file(path, earlier);
  file.write(bytes);
  file.finish();
}

void write_private_file(const std::string& path, std::string_view bytes, EarlierFile earlier) {
  OutputFile file(path, earlier, fs::perms::owner_read | fs::perms::owner_write);
  file.write(bytes);
  file.finish();
}

}  // namespace switchback
