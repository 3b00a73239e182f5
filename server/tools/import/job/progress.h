// Shows how far an import has come: a log line for each stage, and a percentage for a slow one.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace switchback::importer {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void start(std::string stage);
  // `share` of the stage is done, from 0 to 1. A terminal shows it in place, and a log gets a line
  // every few seconds. It is cheap enough to call for each row of a picture.
  void set_fraction(double share);
  // Logs a line, clear of the percentage.
  void log_line(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;
  void erase();

  bool is_terminal_;
  bool is_shown_ = false;
  std::string stage_;
  Clock::time_point last_shown_;
};

}  // namespace switchback::importer
