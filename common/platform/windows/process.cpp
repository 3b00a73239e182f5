#include "common/platform/process.h"

#include "common/platform/windows/win32.h"
// These need Windows' own header first.
#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <psapi.h>
#include <sys/stat.h>
#include <timeapi.h>

#include <cstdio>

#include "common/platform/file_system.h"

namespace switchback {

namespace {

bool has_no_streams = false;

// For a program with a window, unless it was started into a file or a pipe.
void open_streams() {
  has_no_streams = !AttachConsole(ATTACH_PARENT_PROCESS);
  std::filesystem::path target = has_no_streams ? "NUL" : "CONOUT$";
  if (const std::optional<std::string> folder = user_state_folder(); has_no_streams && folder) {
    std::error_code error;
    std::filesystem::create_directories(*folder, error);
    if (!error) target = *folder / std::filesystem::path(program_file()).stem().concat(".log");
  }
  // Under Wine, `freopen` refuses a stream that has no descriptor.
  const int flags = has_no_streams ? _O_WRONLY | _O_CREAT | _O_TRUNC : _O_RDWR;
  if (const int descriptor = _wopen(target.c_str(), flags, _S_IWRITE); descriptor >= 0)
    stdout->_file = stderr->_file = descriptor;
}

template <class Get>
double cpu_seconds(const Get& get_times, HANDLE owner) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  get_times(owner, &unused, &unused, &kernel, &user);
  const auto seconds = [](FILETIME time) {
    return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-7;
  };
  return seconds(kernel) + seconds(user);
}

}  // namespace

void prepare_process() {
  if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN) open_streams();
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  timeBeginPeriod(1);  // or a sleep would take 16 ms at least
}

void show_failure(std::string_view title, std::string_view text) {
  if (!has_no_streams) return;
  MessageBoxW(nullptr, win32::wide(std::string(text)).c_str(),
              win32::wide(std::string(title)).c_str(), MB_ICONERROR);
}

std::string program_file() {
  std::wstring path(win32::kLongestPath, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), win32::kLongestPath));
  return win32::narrow(path);
}

std::vector<std::string> environment_entries() {
  std::vector<std::string> entries;
  wchar_t* const block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != 0; entry += std::wcslen(entry) + 1)
    entries.push_back(win32::narrow(entry));
  FreeEnvironmentStringsW(block);
  return entries;
}

double thread_cpu_seconds() { return cpu_seconds(GetThreadTimes, GetCurrentThread()); }
double process_cpu_seconds() { return cpu_seconds(GetProcessTimes, GetCurrentProcess()); }

bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

std::size_t write_to_stderr(std::string_view bytes) {
  DWORD done = 0;
  WriteFile(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stderr))),  // NOLINT(performance-*)
            bytes.data(), static_cast<DWORD>(bytes.size()), &done, nullptr);
  return done;
}

std::optional<std::size_t> resident_bytes() {
  PROCESS_MEMORY_COUNTERS memory{};
  if (!GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory)) return std::nullopt;
  return memory.WorkingSetSize;
}

std::optional<std::size_t> open_file_count() { return std::nullopt; }
void raise_open_file_limit() {}

void release_free_memory() { _heapmin(); }
std::size_t allocated_size(void* block) { return _msize(block); }

}  // namespace switchback
