// Submits players' laps to the store, and announces those that are the best.
#pragma once

namespace switchback {

class Authority;
class Store;
struct ModeReport;

// Once after each update of the match. Players hear of a best lap only when it has been stored.
void store_best_laps(Store& store, Authority& authority, const ModeReport& report);

}  // namespace switchback
