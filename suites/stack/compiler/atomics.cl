// Every atomic operation on cells of type T, whose unsigned twin is U. STYLE is the family of builtins.
#define STYLE_atomic 1
#define STYLE_atom 2
#define STYLE_explicit 3

#if JOIN(STYLE_, STYLE) == STYLE_explicit
#define CELL JOIN(atomic_, T)
#define FETCH(name, p, v) atomic_fetch_##name##_explicit(p, v, memory_order_relaxed, SCOPE)
#define INC(p) FETCH(add, p, (T)1)
#define DEC(p) FETCH(sub, p, (T)1)
#define XCHG(p, v) atomic_exchange_explicit(p, v, memory_order_relaxed, SCOPE)
#define CMPXCHG(p, guess, v) \
    (found = guess, atomic_compare_exchange_strong_explicit(p, &found, v, memory_order_relaxed, memory_order_relaxed, SCOPE), found)
#else
#define CELL T
#define FETCH(name, p, v) JOIN(STYLE, _##name)(p, v)
#define INC(p) JOIN(STYLE, _inc)(p)
#define DEC(p) JOIN(STYLE, _dec)(p)
#define XCHG(p, v) JOIN(STYLE, _xchg)(p, v)
#define CMPXCHG(p, guess, v) JOIN(STYLE, _cmpxchg)(p, guess, v)
#endif

#if JOIN(STYLE_, STYLE) == STYLE_atom && BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#elif JOIN(STYLE_, STYLE) == STYLE_atom
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif

#define OPERATIONS 11
#define ONCE(space, at, old)                        \
    {                                               \
        volatile space CELL *p = (volatile space CELL *)(at); \
        T v = operands[i], found;                   \
        old[0] = FETCH(add, p + 0, v);              \
        old[1] = FETCH(sub, p + 1, v);              \
        old[2] = INC(p + 2);                        \
        old[3] = DEC(p + 3);                        \
        old[4] = XCHG(p + 4, v);                    \
        old[5] = CMPXCHG(p + 5, guesses[i], v);     \
        old[6] = FETCH(min, p + 6, v);              \
        old[7] = FETCH(max, p + 7, v);              \
        old[8] = FETCH(and, p + 8, v);              \
        old[9] = FETCH(or, p + 9, v);               \
        old[10] = FETCH(xor, p + 10, v);            \
    }

// Each work-item has a row of cells to itself, one for each operation.
kernel void once(int in_local, global T *cells, global T *olds, global const T *operands, global const T *guesses,
                 local T *near) {
    size_t i = get_global_id(0);
    global T *row = cells + OPERATIONS * i, *old = olds + OPERATIONS * i;
    near += OPERATIONS * get_local_id(0);
    for (int k = 0; k < OPERATIONS; k++) near[k] = row[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in_local) ONCE(local, near, old) else ONCE(global, row, old)
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; in_local && k < OPERATIONS; k++) row[k] = near[k];
}

// A work-item books the change that each of its operations made to a cell, going by the value that came back.
// If no operation overlaps another, the books of all add up to the cell's whole change.
#define BOOK(k, call, after) { T old = call; seen[k] = after; books[k] += (U)seen[k] - (U)old; }
#define CONTEND(space, at)                                                                       \
    for (int round = 0; round < rounds; round++) {                                               \
        volatile space CELL *p = (volatile space CELL *)(at);                                    \
        T bit = (T)((U)1 << (i + round) % BITS), token = i * rounds + round, found;              \
        BOOK(0, FETCH(add, p + 0, (T)3), old + 3)                                                \
        BOOK(1, FETCH(sub, p + 1, (T)3), old - 3)                                                \
        BOOK(2, INC(p + 2), old + 1)                                                             \
        BOOK(3, DEC(p + 3), old - 1)                                                             \
        BOOK(4, XCHG(p + 4, token), token)                                                       \
        BOOK(5, CMPXCHG(p + 5, seen[5], (T)(seen[5] + 1)), old == seen[5] ? old + 1 : old)       \
        BOOK(6, FETCH(min, p + 6, (T)(seen[6] - 2)), old < seen[6] - 2 ? old : seen[6] - 2)      \
        BOOK(7, FETCH(max, p + 7, (T)(seen[7] + 2)), old > seen[7] + 2 ? old : seen[7] + 2)      \
        BOOK(8, FETCH(or, p + 8, bit), old | bit)                                                \
        BOOK(9, FETCH(xor, p + 9, bit), old ^ bit)                                               \
        BOOK(8, FETCH(and, p + 8, (T)~bit), old & ~bit)                                          \
    }

#define CELLS 10
#define OPEN_BOOKS               \
    size_t i = get_global_id(0); \
    T seen[CELLS];               \
    U books[CELLS];              \
    for (int k = 0; k < CELLS; k++) seen[k] = start, books[k] = 0;
#define CLOSE_BOOKS for (int k = 0; k < CELLS; k++) all_books[CELLS * i + k] = books[k];

// All work-items share one row of cells.
kernel void contend_global(global T *cells, global U *all_books, T start, int rounds) {
    OPEN_BOOKS CONTEND(global, cells) CLOSE_BOOKS
}

// Each work-group shares one.
kernel void contend_local(global T *cells, global U *all_books, T start, int rounds) {
    local T near[CELLS];
    bool leads = get_local_id(0) == 0;
    OPEN_BOOKS
    for (int k = 0; leads && k < CELLS; k++) near[k] = start;
    barrier(CLK_LOCAL_MEM_FENCE);
    CONTEND(local, near)
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; leads && k < CELLS; k++) cells[CELLS * get_group_id(0) + k] = near[k];
    CLOSE_BOOKS
}
