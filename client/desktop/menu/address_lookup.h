// Finds the address of a server's name, which can take seconds, without making anyone wait.
#pragma once

#include <future>
#include <optional>
#include <string>

#include "common/platform/address.h"

namespace switchback::desktop {

// Whether it has the form HOST or HOST:PORT.
bool is_well_formed_address(const std::string& text);

class AddressLookup {
 public:
  explicit AddressLookup(const std::string& text);

  bool done() const;
  // Nothing until done, or if there is no such host.
  std::optional<Address> address() const { return done() ? result_.get() : std::nullopt; }

 private:
  std::shared_future<std::optional<Address>> result_;
};

}  // namespace switchback::desktop
