#include "common/platform/process.h"

#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace switchback {

void prepare_process() {}

void show_failure(std::string_view /*title*/, std::string_view /*text*/) {}

std::string program_file() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::vector<std::string> environment_entries() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

double thread_cpu_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

double process_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::size_t write_to_stderr(std::string_view bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = write(STDERR_FILENO, &bytes[done], bytes.size() - done);
    if (count > 0) {
      done += static_cast<std::size_t>(count);
      continue;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) break;
    pollfd room{STDERR_FILENO, POLLOUT, 0};
    poll(&room, 1, -1);
  }
  return done;
}

std::optional<std::size_t> resident_bytes() {
  std::size_t all_pages = 0;
  std::size_t resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> all_pages >> resident_pages)) return std::nullopt;
  return resident_pages * static_cast<std::size_t>(getpagesize());
}

std::optional<std::size_t> open_file_count() {
  std::error_code error;
  const std::filesystem::directory_iterator files("/proc/self/fd", error);
  if (error) return std::nullopt;
  return std::distance(files, {});
}

void raise_open_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void release_free_memory() { malloc_trim(0); }
std::size_t allocated_size(void* block) { return malloc_usable_size(block); }

}  // namespace switchback
