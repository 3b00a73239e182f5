// Windows' own header, and what every use of it needs.
#pragma once

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace switchback::win32 {

inline constexpr DWORD kLongestPath = 32768;

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

// From UTF-8, and to it. A library cannot count on the code page that our programs' manifest sets.
inline std::wstring wide(const std::string& text) { return std::filesystem::path(text).native(); }
inline std::string narrow(const std::wstring& text) { return std::filesystem::path(text).string(); }

inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

// A parent holds the mutex of this name for as long as it wants the process to run.
inline std::wstring run_mutex_name(DWORD process) {
  return L"Local\\switchback-run-" + std::to_wstring(process);
}

}  // namespace switchback::win32
