#include "common/platform/windows/win32.h"
// These need Windows' own header first.
#include <fcntl.h>
#include <io.h>
#include <sddl.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "common/platform/file_descriptor.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

// So that others may read, rename and remove a file while it is open.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr const char* kOutputPath = R"(\\.\stdout)";
constexpr const char* kErrorPath = R"(\\.\stderr)";

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-*)
}

int open_with(const fs::path& path, DWORD access, DWORD creation,
              SECURITY_ATTRIBUTES* security = nullptr) {
  HANDLE file = CreateFileW(path.c_str(), access, kShareAll, security, creation, 0, nullptr);
  if (file != INVALID_HANDLE_VALUE) {
    return _open_osfhandle(reinterpret_cast<std::intptr_t>(file),
                           access == GENERIC_READ ? _O_RDONLY : _O_APPEND);
  }
  const std::error_condition error = win32::last_error().default_error_condition();
  errno = error.category() == std::generic_category() ? error.value() : EINVAL;
  return -1;
}

// Not a file's owner, who is the group of administrators when the program runs as one.
std::wstring user_id() {
  struct {
    TOKEN_USER token;
    std::array<char, SECURITY_MAX_SID_SIZE> room;
  } user{};
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  DWORD size = 0;
  wchar_t* text = nullptr;
  if (!GetTokenInformation(win32::Handle(token).get(), TokenUser, &user, sizeof user, &size) ||
      !ConvertSidToStringSidW(user.token.User.Sid, &text))
    throw std::system_error(win32::last_error(), "cannot tell who the user is");
  return std::unique_ptr<wchar_t, decltype(&LocalFree)>(text, LocalFree).get();
}

std::optional<std::string> user_folder(const wchar_t* variable, const char* name) {
  const wchar_t* const folder = _wgetenv(variable);
  if (folder == nullptr || *folder == 0) return std::nullopt;
  return (fs::path(folder) / name).string();
}

}  // namespace

InputFile open_input(const std::string& path) {
  note_input(path);
  const int descriptor = open_with(path, GENERIC_READ, OPEN_EXISTING);
  return {descriptor >= 0 ? _fdopen(descriptor, "rb") : nullptr, &std::fclose};
}

std::optional<std::uint64_t> regular_file_size(const InputFile& file) {
  HANDLE handle = handle_of(_fileno(file.get()));
  LARGE_INTEGER size{};
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size)) return std::nullopt;
  return size.QuadPart;
}

bool read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  ReadFile(handle_of(_fileno(file.get())), bytes.data(), static_cast<DWORD>(bytes.size()), &count,
           &place);
  return count == bytes.size();
}

int open_descriptor(const fs::path& path) {
  if (path == kOutputPath || path == kErrorPath) return _dup(path == kOutputPath ? 1 : 2);
  return open_with(path, GENERIC_WRITE, OPEN_EXISTING);
}

// A file that others may not read gets a list of its own, and any other its folder's.
int create_descriptor(const fs::path& path, fs::perms permissions) {
  SECURITY_ATTRIBUTES security{sizeof security};
  if ((permissions & fs::perms::others_read) == fs::perms::none) {
    static const std::wstring kUserAndSystem = L"D:P(A;;FA;;;" + user_id() + L")(A;;FA;;;SY)";
    ConvertStringSecurityDescriptorToSecurityDescriptorW(kUserAndSystem.c_str(), SDDL_REVISION_1,
                                                         &security.lpSecurityDescriptor, nullptr);
  }
  const int descriptor = open_with(path, GENERIC_WRITE, CREATE_NEW, &security);
  LocalFree(security.lpSecurityDescriptor);
  return descriptor;
}

std::ptrdiff_t write_descriptor(int descriptor, std::string_view bytes) {
  return _write(descriptor, bytes.data(),
                static_cast<unsigned>(std::min<std::size_t>(bytes.size(), INT_MAX)));
}
bool truncate_descriptor(int descriptor, std::size_t size) {
  return _lseeki64(descriptor, static_cast<std::int64_t>(size), SEEK_SET) >= 0 &&
         SetEndOfFile(handle_of(descriptor));
}
bool sync_descriptor(int descriptor) { return _commit(descriptor) == 0; }
bool close_descriptor(int descriptor) { return _close(descriptor) == 0; }

// A file cannot be replaced while it is open, and a reader or a virus scanner soon lets go.
void replace_file(const fs::path& from, const fs::path& to) {
  constexpr int kTries = 100;
  for (int tries = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); ++tries) {
    const std::error_code error = win32::last_error();
    const bool is_held =
        error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
    if (!is_held || tries == kTries) throw std::system_error(error);
    Sleep(10);
  }
}

// The system turns a name such as NUL into a path under \\.\ too.
bool is_descriptor_folder(const fs::path& folder) { return folder.native().starts_with(LR"(\\.)"); }

FolderLock::FolderLock(const std::string& path) {
  const fs::path folder = fs::path(absolute_path(path)).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
  std::wstring name = win32::wide(real_path(folder.string()));
  CharLowerW(name.data());
  name = L"Global\\switchback-folder-" + std::to_wstring(std::hash<std::wstring>()(name));
  HANDLE mutex = CreateMutexW(nullptr, FALSE, name.c_str());
  if (mutex == nullptr) throw std::system_error(win32::last_error(), "cannot lock " + path);
  WaitForSingleObject(mutex, INFINITE);
  handle_ = reinterpret_cast<std::intptr_t>(mutex);
}

FolderLock::~FolderLock() {
  const win32::Handle mutex(reinterpret_cast<HANDLE>(handle_));  // NOLINT(performance-*)
  ReleaseMutex(mutex.get());
}

FileStamp file_stamp(const std::string& path) {
  WIN32_FILE_ATTRIBUTE_DATA data{};
  if (!GetFileAttributesExW(win32::wide(path).c_str(), GetFileExInfoStandard, &data)) return {};
  return {data.ftCreationTime.dwLowDateTime, data.nFileSizeLow, data.ftLastWriteTime.dwHighDateTime,
          data.ftLastWriteTime.dwLowDateTime};
}

// A device's name, such as CON, comes out as \\.\CON.
std::string absolute_path(const std::string& path) {
  std::wstring whole(win32::kLongestPath, 0);
  whole.resize(
      GetFullPathNameW(win32::wide(path).c_str(), win32::kLongestPath, whole.data(), nullptr));
  if (whole.empty()) throw std::system_error(win32::last_error(), path);
  return win32::narrow(whole);
}

std::string real_path(const std::string& path) {
  const fs::path whole = absolute_path(path);
  if (is_descriptor_folder(whole)) return whole.string();
  HANDLE file = CreateFileW(whole.c_str(), 0, kShareAll, nullptr, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    const fs::path folder = whole.parent_path();
    if (!folder.has_relative_path()) return whole.string();
    return (fs::path(real_path(folder.string())) / whole.filename()).string();
  }
  const win32::Handle owner(file);
  std::wstring real(win32::kLongestPath, 0);
  real.resize(GetFinalPathNameByHandleW(file, real.data(), win32::kLongestPath, 0));
  const bool is_remote = real.starts_with(LR"(\\?\UNC\)");
  return real.empty() ? whole.string()
                      : win32::narrow(is_remote ? L'\\' + real.substr(7) : real.substr(4));
}

std::error_code write_access_error(const std::string& path) {
  if (path == kOutputPath || path == kErrorPath) return {};
  HANDLE file = CreateFileW(win32::wide(path).c_str(), FILE_WRITE_DATA, kShareAll, nullptr,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return win32::last_error();
  CloseHandle(file);
  return {};
}

bool is_mount_point(const std::string& /*path*/) { return false; }

const char* standard_output_path() { return kOutputPath; }
const char* standard_error_path() { return kErrorPath; }

std::optional<std::string> user_config_folder() { return user_folder(L"APPDATA", "Switchback"); }
std::optional<std::string> user_state_folder() {
  return user_folder(L"LOCALAPPDATA", "Switchback");
}
std::optional<std::string> user_cache_folder() {
  return user_folder(L"LOCALAPPDATA", "Switchback\\Cache");
}

std::string make_temporary_folder() {
  for (auto number = GetTickCount64() * GetCurrentProcessId();; ++number) {
    const fs::path folder = fs::temp_directory_path() / ("switchback-" + std::to_string(number));
    if (fs::create_directory(folder)) return folder.string();
  }
}

}  // namespace switchback
