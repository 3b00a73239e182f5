#include "client/desktop/platform/stderr_silencer.h"

#include <fcntl.h>
#include <unistd.h>

namespace switchback::desktop {

StderrSilencer::StderrSilencer() : saved_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  if (saved_ < 0) return;
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

StderrSilencer::~StderrSilencer() {
  if (saved_ < 0) return;
  dup2(saved_, STDERR_FILENO);
  close(saved_);
}

}  // namespace switchback::desktop
