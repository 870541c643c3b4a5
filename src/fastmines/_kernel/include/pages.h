/* Allocation of large scratch memory. */
#ifndef FASTMINES_PAGES_H
#define FASTMINES_PAGES_H

#include <stdint.h>
#include <stdlib.h>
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

#endif
