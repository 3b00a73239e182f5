// switchback-server: the dedicated server.
#include "common/program/command_line.h"
#include "server/ops/http/health_check.h"
#include "server/ops/main_loop.h"
#include "server/ops/options.h"

int main(int argc, char** argv) {
  return switchback::run_program("switchback-server", [&] {
    if (const auto options = switchback::parse_server_options(argc, argv)) {
      if (options->check_health) return switchback::check_health(options->http);
      switchback::start_log(*options);
      switchback::run_server(*options);
    }
    return 0;
  });
}
