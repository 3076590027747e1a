// One stable pass of a radix sort, on the two bits of each key from `shift` up.
// The scan counts all four digits at once, and a VALUE moves with each key.
typedef struct { int zeros, ones, twos, threes; } item;

// A count of one for `digit`.
item tally(int digit) {
    item made = {digit == 0, digit == 1, digit == 2, digit == 3};
    return made;
}

item neutral(void) { return tally(-1); }

item combine(item a, item b) {
    item sum = {a.zeros + b.zeros, a.ones + b.ones, a.twos + b.twos, a.threes + b.threes};
    return sum;
}

// After all keys with a smaller digit, and the earlier ones with the same.
// A switch here would become one on a 2-bit integer, which Oclgrind 21.10 gets wrong.
int place(int digit, item before, item total) {
    item own = tally(digit);
    int smaller = (digit > 0) * total.zeros + (digit > 1) * total.ones + (digit > 2) * total.twos;
    return smaller + own.zeros * before.zeros + own.ones * before.ones + own.twos * before.twos +
           own.threes * before.threes;
}

#define DIGIT(i) (keys[i] >> shift & 3)

#define SCAN_INPUTS global const int *keys, int shift,
#define SCAN_OUTPUTS global const VALUE *values, global int *new_keys, global VALUE *new_values,
#define SCAN_LOAD(i) tally(DIGIT(i))
#define SCAN_STORE(i, before, through, total)    \
    do {                                         \
        int to = place(DIGIT(i), before, total); \
        new_keys[to] = keys[i];                  \
        new_values[to] = values[i];              \
    } while (0)
