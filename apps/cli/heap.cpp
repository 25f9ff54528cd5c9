#include "apps/cli/heap.hpp"

#include <malloc.h>

namespace freshet::cli {

void return_freed_memory_promptly() {
  constexpr int kLargeBlockBytes = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargeBlockBytes);
  mallopt(M_TRIM_THRESHOLD, kLargeBlockBytes);
}

}  // namespace freshet::cli
