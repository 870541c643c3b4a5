"""A batch's games as episodes: rewards, the step limit, resets and observations."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from fastmines.errors import WrongValue

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.views cimport EXPLODED, FLAG, HIDDEN, LOST, PLAYING, WON
from ..play.batch cimport Games, BatchTurn


cdef enum:
    # A start that has ended this many games running is taken to end them all.
    MOST_SKIPPED = 10_000

cdef enum:
    # The channels of a one-hot observation, after those of the numbers 0 to 8.
    HIDDEN_CHANNEL = 9
    EXPLODED_CHANNEL = 10
    CHANNEL_COUNT = 11

CHANNELS = CHANNEL_COUNT


cdef inline void mark_either(const uint8_t* view, int64_t cells, uint8_t one, uint8_t other,
                             uint8_t* marks) noexcept nogil:
    cdef int64_t cell
    for cell in range(cells):
        marks[cell] = (view[cell] == one) | (view[cell] == other)


cdef inline void mark_equals(const uint8_t* view, int64_t cells, uint8_t value,
                             uint8_t* marks) noexcept nogil:
    mark_either(view, cells, value, value, marks)


cdef void write_channels(const uint8_t* view, int64_t count, int64_t area,
                         uint8_t* out) noexcept nogil:
    """Of `count` views in a row."""
    cdef int64_t _, number
    for _ in range(count):
        for number in range(HIDDEN_CHANNEL):
            mark_equals(view, area, <uint8_t>number, out + number * area)
        mark_either(view, area, <uint8_t>HIDDEN, <uint8_t>FLAG, out + HIDDEN_CHANNEL * area)
        mark_equals(view, area, <uint8_t>EXPLODED, out + EXPLODED_CHANNEL * area)
        view, out = view + area, out + CHANNEL_COUNT * area


def fill_channels(views, int64_t count, int64_t area, out):
    cdef Memory shown = readable(views, count * area)
    cdef Memory channels = writable(out, count * area * CHANNEL_COUNT)
    with nogil:
        write_channels(shown.data, count, area, channels.data)


cdef class Referee:
    """Works on the caller's arrays, which have an item for each game.

    Games with the same `deck_of` share a seed, and that item of `next_indices`.
    """

    cdef Games games
    cdef Memory steps, ended, seeds, deck_of, next_indices
    cdef Arena arena
    cdef int64_t start      # a flat index, or -1 if the first action is the start
    cdef int64_t max_steps
    cdef double win, loss, progress, idle
    cdef int64_t* slots     # 0 to size - 1
    cdef int64_t* chosen
    cdef int64_t* cells
    cdef int64_t* opened
    cdef bint is_busy       # a thread is using those, and the dealer

    def __cinit__(self, Games games not None, int64_t start, rewards, int64_t max_steps, steps,
                  ended, seeds, deck_of, next_indices):
        cdef int64_t slot, size = games.size
        self.games, self.start, self.max_steps = games, start, max_steps
        self.win, self.loss, progress, self.idle = rewards
        self.progress = progress / (games.area - games.dealer.deck.mines)
        self.steps, self.ended = writable(steps, size * 8), writable(ended, size)
        self.seeds, self.deck_of = readable(seeds, size * 8), readable(deck_of, size * 8)
        self.next_indices, self.arena = writable(next_indices, size * 8), Arena("the environment")
        self.slots = <int64_t*>self.arena.take(4 * size, sizeof(int64_t))
        self.chosen, self.cells = self.slots + size, self.slots + 2 * size
        self.opened = self.slots + 3 * size
        for slot in range(size):
            self.slots[slot] = slot

    cdef inline int enter(self) except -1:
        """Follow it with `leave`."""
        with cython.critical_section(self):
            if self.is_busy:
                raise RuntimeError("another thread is using this environment: give each its own")
            self.is_busy = True
        return 0

    cdef inline void leave(self) noexcept:
        with cython.critical_section(self):
            self.is_busy = False

    cdef inline int play_turn(self, BatchTurn turn) except -1:
        self.games.seeds = <uint64_t*>self.seeds.data
        try:
            return self.games.play_turn(&turn, self.opened)
        finally:
            self.games.seeds = NULL

    cdef int restart(self, const uint8_t* mask) except -1:
        """A game that its start has already ended is no episode, so the next layout is taken."""
        cdef int64_t* next_index
        cdef int64_t _, at, slot, left, count = 0
        for slot in range(self.games.size):
            self.chosen[count] = slot
            count += mask[slot] != 0
        for _ in range(MOST_SKIPPED):
            for at in range(count):
                slot, self.cells[at] = self.chosen[at], self.start
                next_index = <int64_t*>self.next_indices.data + (<int64_t*>self.deck_of.data)[slot]
                if next_index[0] == INT64_MAX:
                    raise WrongValue("the layout numbers are used up: reset with a lower index")
                self.games.cover(slot, next_index[0])
                next_index[0] += 1
                (<int64_t*>self.steps.data)[slot], self.ended.data[slot] = 0, False
            if self.start < 0 or count == 0:
                return 0
            self.play_turn(BatchTurn(self.chosen, count, self.cells, NULL))
            left = 0
            for at in range(count):
                self.chosen[left] = slot = self.chosen[at]
                self.ended.data[slot] = self.games.status.data[slot] != PLAYING
                left += self.ended.data[slot]
            count = left
        raise WrongValue(
            f"the start alone ended {<int>MOST_SKIPPED:,} games in a row, which leaves nothing to "
            "play: change the number of mines, or leave out the start"
        )

    def reset(self, mask):
        cdef Memory chosen = readable(mask, self.games.size)
        self.enter()
        try:
            self.restart(chosen.data)
        finally:
            self.leave()

    cdef int judge(self, BatchTurn turn, double* rewards, uint8_t* terminated,
                   uint8_t* truncated) except -1:
        cdef int64_t* steps = <int64_t*>self.steps.data
        cdef const uint8_t* status = self.games.status.data
        cdef int64_t slot
        self.games.check_cells(&turn)
        for slot in range(turn.count):
            terminated[slot] = status[slot] != PLAYING
        self.play_turn(turn)
        for slot in range(turn.count):
            rewards[slot] = (0 if terminated[slot] else self.win if status[slot] == WON
                             else self.loss if status[slot] == LOST
                             else self.opened[slot] * self.progress if self.opened[slot]
                             else self.idle)
            steps[slot] += 1
            terminated[slot] = status[slot] != PLAYING
            truncated[slot] = steps[slot] >= self.max_steps
        return 0

    def step(self, actions, bint as_masks, bint resets, rewards, terminated, truncated):
        """With `resets`, an episode that had ended begins anew. Returns how many have now ended."""
        cdef int64_t size = self.games.size
        cdef Memory wanted = readable(actions, size * (self.games.area if as_masks else 8))
        cdef Memory earned = writable(rewards, size * 8)
        cdef Memory over = writable(terminated, size), cut = writable(truncated, size)
        self.enter()
        try:
            return self.step_all(wanted.data, as_masks, resets, <double*>earned.data, over.data,
                                 cut.data)
        finally:
            self.leave()

    cdef int64_t step_all(self, const uint8_t* actions, bint as_masks, bint resets, double* rewards,
                          uint8_t* terminated, uint8_t* truncated) except -1:
        cdef int64_t slot, count = 0, size = self.games.size
        cdef const int64_t* cells = NULL
        if not as_masks:    # a copy, so that no other thread can change them once they are checked
            cells = <int64_t*>memcpy(self.cells, actions, size * 8)
        self.judge(BatchTurn(self.slots, size, cells, actions), rewards, terminated, truncated)
        if resets:
            for slot in range(size):
                if self.ended.data[slot]:
                    rewards[slot] = terminated[slot] = truncated[slot] = 0
            self.restart(self.ended.data)
        for slot in range(size):
            self.ended.data[slot] = terminated[slot] | truncated[slot]
            count += self.ended.data[slot]
        return count

    def step_one(self, int64_t action):
        """For a batch of one: returns the reward, and whether it has terminated or truncated."""
        cdef double reward
        cdef uint8_t terminated, truncated
        self.enter()
        try:
            self.judge(BatchTurn(self.slots, 1, &action, NULL), &reward, &terminated, &truncated)
        finally:
            self.leave()
        return reward, <bint>terminated, <bint>truncated

    def observe(self, views, bint one_hot, hidden):
        """Fill one array with the views or their channels, and one with 1 at hidden cells."""
        cdef int64_t area = self.games.area, cells = self.games.size * area
        cdef int64_t channels = CHANNEL_COUNT if one_hot else 1
        cdef Memory shown = writable(views, cells * channels), masks = writable(hidden, cells)
        mark_equals(self.games.views.data, cells, <uint8_t>HIDDEN, masks.data)
        if one_hot:
            write_channels(self.games.views.data, self.games.size, area, shown.data)
        else:
            memcpy(shown.data, self.games.views.data, cells)
