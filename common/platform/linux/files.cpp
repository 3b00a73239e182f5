#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <set>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/file_descriptor.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"

namespace switchback {
namespace {

constexpr int kLongestPipeWait = 2;  // s

// The folders that this thread has locked. A second flock of one would wait forever.
thread_local std::set<std::pair<dev_t, ino_t>> locked_folders;

std::pair<dev_t, ino_t> file_identity(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return {status.st_dev, status.st_ino};
}

// A pipe with a writer has bytes or would block. One with none is at its end.
bool is_idle_pipe(std::FILE* file) {
  struct stat status{};
  if (fstat(fileno(file), &status) != 0 || !S_ISFIFO(status.st_mode)) return false;
  pollfd readable{.fd = fileno(file), .events = POLLIN};
  if (poll(&readable, 1, 1000 * kLongestPipeWait) > 0) return false;
  const int first = std::fgetc(file);
  if (std::feof(file) != 0) return true;
  std::clearerr(file);
  if (first != EOF) static_cast<void>(std::ungetc(first, file));
  return false;
}

std::optional<std::string> user_folder(const char* variable, std::string_view under_home) {
  const char* const folder = std::getenv(variable);
  if (folder != nullptr && *folder == '/') return fmt::format("{}/switchback", folder);
  const char* const home = std::getenv("HOME");
  if (home != nullptr && *home != 0) return fmt::format("{}/{}/switchback", home, under_home);
  return std::nullopt;
}

}  // namespace

InputFile open_input(const std::string& path) {
  note_input(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  InputFile file(descriptor >= 0 ? fdopen(descriptor, "rb") : nullptr, &std::fclose);
  if (!file) {
    if (descriptor >= 0) close(descriptor);
    return file;
  }
  if (is_idle_pipe(file.get())) {
    throw InputError(printable(path) + ": is a pipe that nothing writes to");
  }
  fcntl(descriptor, F_SETFL, O_RDONLY);
  return file;
}

std::optional<std::uint64_t> regular_file_size(const InputFile& file) {
  struct stat status{};
  if (fstat(fileno(file.get()), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

bool read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes) {
  return pread(fileno(file.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
         std::ssize(bytes);
}

int open_descriptor(const std::filesystem::path& path) {
  return open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}
int create_descriptor(const std::filesystem::path& path, std::filesystem::perms permissions) {
  return open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC,
              static_cast<mode_t>(permissions));
}
std::ptrdiff_t write_descriptor(int descriptor, std::string_view bytes) {
  return write(descriptor, bytes.data(), bytes.size());
}
bool truncate_descriptor(int descriptor, std::size_t size) {
  return ftruncate(descriptor, static_cast<off_t>(size)) == 0;
}
bool sync_descriptor(int descriptor) { return fsync(descriptor) == 0; }
bool close_descriptor(int descriptor) { return close(descriptor) == 0; }

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::filesystem::rename(from, to);
}

bool is_descriptor_folder(const std::filesystem::path& folder) {
  return folder.string().starts_with("/proc/");
}

FolderLock::FolderLock(const std::string& path) {
  std::string folder = path.starts_with('/') ? "/" : ".";
  int error = 0;
  for (std::size_t end = path.find('/', 1); end != std::string::npos;
       end = path.find('/', end + 1)) {
    folder = path.substr(0, end);
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST && error == 0) error = errno;
  }
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                            "cannot make the folder " + folder);
  }
  handle_ = descriptor;
  outermost_ = locked_folders.insert(file_identity(descriptor)).second;
  if (outermost_) flock(descriptor, LOCK_EX);
}

FolderLock::~FolderLock() {
  const auto descriptor = static_cast<int>(handle_);
  if (outermost_) locked_folders.erase(file_identity(descriptor));
  fsync(descriptor);  // makes a rename in the folder durable
  close(descriptor);
}

FileStamp file_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

std::string absolute_path(const std::string& path) { return std::filesystem::absolute(path); }

std::string real_path(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

std::error_code write_access_error(const std::string& path) {
  std::error_code ignored;
  const int wanted = std::filesystem::is_directory(path, ignored) ? W_OK | X_OK : W_OK;
  return {access(path.c_str(), wanted) == 0 ? 0 : errno, std::generic_category()};
}

bool is_mount_point(const std::string& path) {
  struct statx status{};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

std::string make_temporary_folder() {
  std::string path = std::filesystem::temp_directory_path() / "switchback-XXXXXX";
  if (mkdtemp(path.data()) != nullptr) return path;
  throw std::system_error(errno, std::generic_category(), "cannot make " + path);
}

const char* standard_output_path() { return "/dev/stdout"; }
const char* standard_error_path() { return "/dev/stderr"; }

std::optional<std::string> user_config_folder() {
  return user_folder("XDG_CONFIG_HOME", ".config");
}

std::optional<std::string> user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

std::optional<std::string> user_state_folder() {
  if (auto folder = user_folder("XDG_STATE_HOME", ".local/state")) return folder;
  // A service manager may set no HOME.
  const passwd* const user = getpwuid(getuid());
  if (user == nullptr) return std::nullopt;
  return fmt::format("{}/.local/state/switchback", user->pw_dir);
}

}  // namespace switchback
