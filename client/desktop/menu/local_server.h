// A server of the player's own, which runs for as long as this lives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/desktop/platform/child_process.h"
#include "client/desktop/platform/private_temp_folder.h"
#include "client/desktop/settings/settings.h"
#include "common/net/port_mapping/status.h"
#include "common/net/transport.h"

namespace switchback::desktop {

// The server's flags for these settings, without those for secrets.
std::vector<std::string> server_arguments(const HostSettings& host);

class LocalServer {
 public:
  struct Endpoint {
    Address address;
    PublicKey key{};
  };

  // An empty password is none. Throws std::runtime_error if `program` cannot be run.
  LocalServer(const std::string& program, std::vector<std::string> arguments,
              const std::string& password);
  ~LocalServer();

  // Passes on what the server logs, and reads its files. Call it often.
  void poll();
  // Nothing until the server listens.
  const std::optional<Endpoint>& endpoint() const { return endpoint_; }
  const std::string& admin_token() const { return admin_token_; }
  // Nothing unless the arguments ask for one.
  const std::optional<PortMappingStatus>& port_mapping() const { return port_mapping_; }
  // Nothing while the server runs.
  const std::optional<int>& exit_status() const { return exit_status_; }
  // The error that it ended with, in English, if it gave one.
  const std::string& error() const { return error_; }

 private:
  void read_ready_file();
  void read_port_mapping();

  std::string admin_token_;
  std::optional<PrivateTempFolder> secrets_;  // and the ready file, until the server is ready
  std::optional<PrivateTempFolder> mapping_folder_;
  std::optional<ChildProcess> server_;
  std::optional<PortMappingStatus> port_mapping_;
  double next_mapping_read_ = 0;  // in `steady_seconds`
  std::optional<Endpoint> endpoint_;
  std::optional<int> exit_status_;
  std::string error_;
};

}  // namespace switchback::desktop
