// The server and the bots as child processes, whose state a test can wait on.
#pragma once

#include <string>
#include <vector>

#include "tests/support/process/process.h"

namespace switchback {

// switchback-server on loopback, with a free port and a state folder of its own. The arguments may
// override those.
class ServerProcess : private TemporaryDirectory, public Process {
 public:
  explicit ServerProcess(std::vector<std::string> arguments = {},
                         const Environment& environment = {});

  // Each waits for the server's --ready-file, and throws with its log if it exits first.
  std::string address() { return ready_value("address"); }    // as "127.0.0.1:40000"
  std::string http_address() { return ready_value("http"); }  // needs --http
  std::string public_key() { return ready_value("key"); }

 private:
  std::string ready_value(const std::string& key);
};

// switchback-bots, with a --progress file of its own, which rules out --light.
class BotsProcess : private TemporaryDirectory, public Process {
 public:
  explicit BotsProcess(std::vector<std::string> arguments);

  // A whole number of the newest line of progress, such as "playing" or "joins". 0 before any.
  int count(const std::string& field) const;
  // False if the program exits or the time passes before the count is at least that.
  bool wait_for(const std::string& field, int least);
};

}  // namespace switchback
