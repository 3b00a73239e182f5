// For any system: small pages, and ENet's own socket calls.
#include "common/platform/huge_pages.h"
#include "common/platform/socket_tuning.h"

namespace switchback {

HugePages::HugePages() = default;
void HugePages::cover_heap() {}

void filter_unreadable_datagrams(SocketHandle /*socket*/) {}
std::shared_ptr<DatagramBatches> make_datagram_batches(SocketHandle /*socket*/) { return nullptr; }
BatchScope::BatchScope(DatagramBatches* batches) : outer_(batches) {}
BatchScope::~BatchScope() = default;

}  // namespace switchback
