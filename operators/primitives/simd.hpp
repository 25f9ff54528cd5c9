#pragma once

// Included before Highway by each file of kernels. Each is compiled for AVX-512, AVX2 or NEON, and for plain code;
// the best that the processor has is chosen at run time. Kernels keep arrays of vectors, which SVE cannot.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
