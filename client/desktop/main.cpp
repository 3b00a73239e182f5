// switchback-client: drives a vehicle on a server, in a window.
#include "client/desktop/app.h"
#include "common/core/command_line.h"

int main(int argc, char** argv) {
  using namespace switchback::desktop;
  return switchback::run_program("switchback-client", [&] {
    const std::optional<ClientOptions> options = parse_client_options(argc, argv);
    return options ? run_client(*options) : 0;
  });
}
