#include "client/desktop/menu/address_lookup.h"

#include <thread>
#include <utility>

#include "common/core/error.h"

namespace switchback::desktop {
namespace {

std::optional<Address> try_to_resolve(const std::string& text) {
  try {
    return resolve_address(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_well_formed_address(const std::string& text) {
  const std::string host = text.substr(0, text.find(':'));
  if (host.empty() || host.find_first_of(" /") != std::string::npos) return false;
  // With a host that needs no looking up, only the port can be wrong.
  const std::optional<Address> rest = try_to_resolve("127.0.0.1" + text.substr(host.size()));
  return rest && rest->port != 0;
}

AddressLookup::AddressLookup(const std::string& text) {
  std::packaged_task task(
      [text] { return is_well_formed_address(text) ? try_to_resolve(text) : std::nullopt; });
  result_ = task.get_future();
  // A lookup cannot be interrupted, and the user may leave before it ends.
  std::thread(std::move(task)).detach();
}

bool AddressLookup::done() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace switchback::desktop
