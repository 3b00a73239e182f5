#include "common/content/image/png_writer.h"

namespace switchback::importer {
using switchback::encode_rgb_png;
}
