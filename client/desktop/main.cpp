// switchback-client: drives a vehicle on a server, in a window.
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "client/desktop/app.h"
#include "common/core/text.h"
#include "common/platform/process.h"
#include "common/program/command_line.h"

namespace {

// The process list shows these very bytes to every user of the machine.
void wipe_passwords(const std::vector<std::string>& arguments, char** argv) {
  constexpr std::string_view kJoined = "--password=";
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    char* const end = argv[i] + arguments[i].size();
    if (arguments[i].starts_with(kJoined)) std::fill(argv[i] + kJoined.size(), end, '\0');
    if (arguments[i - 1] == "--password") std::fill(argv[i], end, '\0');
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace switchback::desktop;
  return switchback::run_program("switchback-client", [&] {
    const std::vector<std::string> arguments(argv, argv + argc);
    wipe_passwords(arguments, argv);
    std::vector<const char*> copies;
    copies.reserve(arguments.size());
    for (const std::string& argument : arguments) copies.push_back(argument.c_str());
    try {
      const std::optional<ClientOptions> options = parse_client_options(argc, copies.data());
      return options ? run_client(*options) : 0;
    } catch (const std::exception& error) {
      switchback::show_failure("Switchback", switchback::printable(error.what()));
      throw;
    }
  });
}
