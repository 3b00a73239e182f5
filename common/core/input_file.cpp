#include "common/core/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/core/output_check.h"

namespace switchback {
namespace {

constexpr int kLongestPipeWait = 2;  // s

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

}  // namespace switchback
