// The keys of the servers that a user has been to, so that an impostor is noticed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/net/transport.h"

namespace switchback {

// A server is named as the user typed it, HOST or HOST:PORT. Every call reads the file afresh, so
// several clients can share it. A damaged file throws InputError, and is left as it is; failing to
// write throws std::runtime_error.
class KnownServers {
 public:
  explicit KnownServers(std::string path) : path_(std::move(path)) {}

  std::optional<PublicKey> key_of(std::string_view server) const;
  // True if the key is the one on file, or the server is new, which puts it on file.
  bool trusts(std::string_view server, const PublicKey& key);
  // For when the user accepts a changed key.
  void accept(std::string_view server, const PublicKey& key);

 private:
  std::string path_;
};

}  // namespace switchback
