// Discards what the whole process writes to standard error, for as long as it lives.
#pragma once

namespace switchback::desktop {

class StderrSilencer {
 public:
  StderrSilencer();
  StderrSilencer(const StderrSilencer&) = delete;
  StderrSilencer& operator=(const StderrSilencer&) = delete;
  ~StderrSilencer();

 private:
  [[maybe_unused]] int saved_;
};

}  // namespace switchback::desktop
