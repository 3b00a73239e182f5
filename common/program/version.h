// The product's version, as `--version` prints it.
#pragma once

namespace switchback {

const char* product_version();

}  // namespace switchback
