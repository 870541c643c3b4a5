/* Which instruction set a build uses, and which ones the CPU offers. */
#ifndef FASTMINES_CPU_H
#define FASTMINES_CPU_H

#if defined(FASTMINES_PORTABLE)
#define BACKEND_NAME "portable"
#define BACKEND_PLAIN
#elif defined(__AVX2__)
#define BACKEND_NAME "avx2"
#define BACKEND_AVX2
#include <immintrin.h>
#elif defined(__x86_64__) || defined(_M_X64)
#define BACKEND_NAME "sse2"
#define BACKEND_SSE2
#include <emmintrin.h>
#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#define BACKEND_NAME "neon"
#define BACKEND_NEON
#include <arm_neon.h>
#else
#define BACKEND_NAME "portable"
#define BACKEND_PLAIN
#endif

#ifdef _MSC_VER
#include <intrin.h>
#else
/* Stamps each compiled file, so that a test can tell which flags it really got. */
static const char backend_stamp[] __attribute__((used)) = "fastmines back end: " BACKEND_NAME;
#endif

/* The AVX2 build also uses BMI1, BMI2 and POPCNT. */
static inline int cpu_has_avx2(void) {
#if defined(__x86_64__) && defined(__GNUC__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#elif defined(_M_X64)
    const int saves_state = 1 << 27, bmi_avx2_bmi2 = 1 << 3 | 1 << 5 | 1 << 8;
    int registers[4];
    __cpuid(registers, 1);
    if (!(registers[2] & saves_state) || (_xgetbv(0) & 6) != 6) return 0;
    __cpuidex(registers, 7, 0);
    return (registers[1] & bmi_avx2_bmi2) == bmi_avx2_bmi2;
#else
    return 0;
#endif
}

#endif
