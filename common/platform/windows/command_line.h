// A program gets its arguments as one line, which its C library splits again.
#pragma once

#include <string>
#include <vector>

#include "common/platform/windows/win32.h"

namespace switchback::win32 {

// Backslashes are doubled only before a quote.
inline std::wstring quoted_argument(const std::wstring& argument) {
  std::wstring quoted = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : argument) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + L'"';
}

inline std::wstring command_line(const std::string& program,
                                 const std::vector<std::string>& arguments) {
  std::wstring line = quoted_argument(wide(program));
  for (const std::string& argument : arguments) line += L' ' + quoted_argument(wide(argument));
  return line;
}

}  // namespace switchback::win32
