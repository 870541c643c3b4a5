/* Allocation of large scratch memory. */
#ifndef FASTMINES_PAGES_H
#define FASTMINES_PAGES_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* As malloc. A large block comes fresh from the system, where faulting in small pages would cost
   more than the work done in them, so this asks for huge ones. */
static inline void *allocate_large(size_t size) {
    void *memory = malloc(size);
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20, skipped = -(uintptr_t)memory & (huge_page - 1);
    if (memory && size >= 4 * huge_page)
        madvise((char *)memory + skipped, size - skipped, MADV_HUGEPAGE);
#endif
    return memory;
}

/* As calloc, for a block of which little may be used. calloc would clear all of a large one that it
   reuses, so this hands its pages back instead. They then come as zeros, if they are touched. */
static inline void *allocate_sparse(size_t size) {
#if defined(__linux__) && defined(MADV_DONTNEED)
    const size_t page = (size_t)1 << 16; /* a multiple of every usual size */
    char *memory = size >= 16 * page ? (char *)malloc(size) : NULL;
    if (memory) {
        const size_t head = -(uintptr_t)memory & (page - 1), whole = (size - head) & ~(page - 1);
        memory[head] = 1; /* an emulator may report success, and do nothing */
        const size_t cleared =
            madvise(memory + head, whole, MADV_DONTNEED) || memory[head] ? 0 : whole;
        memset(memory, 0, head);
        memset(memory + head + cleared, 0, size - head - cleared);
        return memory;
    }
#endif
    return calloc(size, 1);
}

#endif
