#include "kernels/core/variant.hpp"

#include <fstream>

namespace spmvlab {

int64_t last_level_cache_bytes() {
  // On CPUs with several last-level caches, sysconf gives their sum, of which a core can use only one.
  static const int64_t bytes = [] {
    int64_t kibibytes = 16 << 10;
    for (const char* level : {"index3", "index2"}) {
      if (int64_t size = 0;
          std::ifstream(std::string("/sys/devices/system/cpu/cpu0/cache/") + level + "/size") >> size) {
        kibibytes = size;
        break;
      }
    }
    return kibibytes << 10;
  }();
  return bytes;
}

}  // namespace spmvlab
