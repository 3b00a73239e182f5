// Discards what the whole process writes to standard error, for as long as it lives.
#pragma once

namespace switchback::desktop {

class QuietErrors {
 public:
  QuietErrors();
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors();

 private:
  int saved_;
};

}  // namespace switchback::desktop
