// The matrix of ordered dithering.
#pragma once

#include <bit>
#include <stdexcept>
#include <string>
#include <vector>

namespace switchback::desktop {

// Row by row, each number from 0 to side² - 1 once. Throws unless `side` is a power of two.
inline std::vector<int> bayer_matrix(int side) {
  if (side < 1 || !std::has_single_bit(static_cast<unsigned>(side))) {
    throw std::invalid_argument("a Bayer matrix's side must be a power of two, not " +
                                std::to_string(side));
  }
  std::vector<int> matrix;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      // Each bit of the place picks a digit in base 4 from {{0, 2}, {3, 1}}, the lowest bit first.
      int rank = 0;
      for (int bit = 1; bit < side; bit *= 2) {
        rank = 4 * rank + (((row ^ column) & bit) != 0 ? 2 : 0) + ((row & bit) != 0 ? 1 : 0);
      }
      matrix.push_back(rank);
    }
  }
  return matrix;
}

}  // namespace switchback::desktop
