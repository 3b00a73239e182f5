// The matrix of ordered dithering.
#pragma once

#include <vector>

namespace switchback::desktop {

// Row by row, each number from 0 to side² - 1 once. Throws unless `side` is a power of two.
std::vector<int> bayer_matrix(int side);

}  // namespace switchback::desktop
