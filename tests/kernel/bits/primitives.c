/* Prints a checksum of each primitive's results. Every back end must print the same. */
#include <inttypes.h>
#include <stdio.h>

#include "lanes.h"
#include "tile.h"

static uint64_t state, sum, x[8], y[8], z[8], out[8];

static uint64_t next(void) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

/* Dense, sparse and empty inputs in turn, with some words equal. */
static void refill(int round) {
    for (int i = 0; i < 8; i++) {
        x[i] = next(), z[i] = next();
        for (int thinning = round % 12; thinning; thinning--) x[i] &= next();
        y[i] = next() % 2 ? x[i] : next();
        out[i] = 0;
    }
}

#define CHECK(name, statement)                                             \
    state = 88172645463325252u, sum = 0;                                   \
    for (int round = 0; round < 5000; round++) {                           \
        refill(round);                                                     \
        statement;                                                         \
        for (int i = 0; i < 8; i++) sum = (sum ^ sum >> 31 ^ out[i]) * 0x9e3779b97f4a7c15u; \
    }                                                                      \
    printf("%s %" PRIx64 "\n", name, sum)

#define EACH_VECTOR for (int at = 0; at < 64; at += LANE_COUNT)
#define AT(words) lanes_load((const uint8_t *)words + at)
#define LANES(value) CHECK(#value, EACH_VECTOR lanes_store((uint8_t *)out + at, value))
#define TILE(value) CHECK(#value, store_tile(out, value))
#define WORD(value) CHECK(#value, out[0] = (uint64_t)(value))

int main(void) {
    puts(BACKEND_NAME);
    LANES(lanes_of(z[0] & 0xff));
    LANES(lanes_equal(AT(x), AT(y)));
    LANES(lanes_and(AT(x), AT(y)));
    LANES(lanes_or(AT(x), AT(y)));
    LANES(lanes_add(AT(x), AT(y)));
    LANES(lanes_subtract(AT(x), AT(y)));
    LANES(lanes_max(AT(x), AT(y)));
    LANES(lanes_min(AT(x), AT(y)));
    LANES(lanes_before(AT(x), AT(z)));
    LANES(lanes_after(AT(x), AT(z)));
    LANES(lanes_select(lanes_equal(AT(x), AT(y)), AT(z), AT(y)));
    LANES(lanes_from_bits(z[0] >> at));
    CHECK("lanes_to_bits", EACH_VECTOR out[0] |= lanes_to_bits(lanes_equal(AT(x), AT(y))) << at);
    CHECK("lanes_highest", EACH_VECTOR if (lanes_highest(AT(x)) > out[0]) out[0] = lanes_highest(AT(x)));
    TILE(both(load_tile(x), load_tile(z)));
    TILE(either(load_tile(x), load_tile(z)));
    TILE(without(load_tile(x), load_tile(z)));
    TILE(north(load_tile(x)));
    TILE(south(load_tile(x)));
    TILE(east(load_tile(x)));
    TILE(west(load_tile(x)));
    WORD(is_empty(load_tile(x)));
    WORD(count_cells(load_tile(x)));
    WORD(count_bits(x[0]));
    WORD(lowest_bit(x[0] | (uint64_t)1 << 63));
    WORD(nth_bit(x[0] | 1, (int)(z[0] % (uint64_t)count_bits(x[0] | 1))));
    WORD(bits_from(z + 3, (int64_t)(z[0] % 256) - 128) << 7);
    WORD(whole_runs(x[0] & z[0] >> 1, z[0] >> 1));
    WORD(load_eight((const uint8_t *)z + z[0] % 9));
    CHECK("store_eight", store_eight((uint8_t *)out + z[0] % 9, x[0]));
    return 0;
}
