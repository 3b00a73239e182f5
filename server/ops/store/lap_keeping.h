// Takes players' laps from a match to the store, and news of best laps back.
#pragma once

namespace switchback {

class Authority;
class Store;
struct MatchRecord;

// Once after each update of the match. Players hear of a best lap only when it has been stored.
void keep_best_laps(Store& store, Authority& authority, const MatchRecord& record);

}  // namespace switchback
