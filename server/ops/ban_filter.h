// Turns banned players away as they join.
#pragma once

#include <string>

#include "server/authority/player_details.h"
#include "server/ops/store/records.h"

namespace switchback {

class Store;

// Refuses whoever is banned. The store outlives it.
AdmissionFilter make_ban_filter(const Store& store);

// As in RFC 3339: 2031-05-04T12:00:00Z.
std::string utc_text(UnixTime time);

}  // namespace switchback
