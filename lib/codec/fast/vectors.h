/* Functions for x86-64 since 2013, in a program that runs on any 64-bit machine. Mark them
 * WEIR_AVX2, under #ifdef WEIR_AVX2, and choose at run time with WEIR_WITH_AVX2(). */
#ifndef WEIR_CODEC_FAST_VECTORS_H
#define WEIR_CODEC_FAST_VECTORS_H

#if defined(__x86_64__) && !defined(WEIR_PORTABLE)

#include <immintrin.h>

#define WEIR_AVX2 __attribute__((target("avx2")))
#define WEIR_WITH_AVX2(with, without) (__builtin_cpu_supports("avx2") ? (with) : (without))

#else

#define WEIR_WITH_AVX2(with, without) (without)

#endif

#endif
