// switchback-server: the dedicated server.
#include "common/core/command_line.h"
#include "server/ops/http/health_check.h"
#include "server/ops/options.h"
#include "server/ops/serve.h"

int main(int argc, char** argv) {
  return switchback::run_program("switchback-server", [&] {
    if (const auto options = switchback::parse_server_options(argc, argv)) {
      if (options->check_health) return switchback::check_health(options->http);
      switchback::start_log(*options);
      switchback::serve(*options);
    }
    return 0;
  });
}
