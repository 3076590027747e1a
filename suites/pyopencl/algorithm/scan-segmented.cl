// Prefix sums of T that start again wherever a FLAG is set. The inputs and the inclusive sums
// are each a buffer and an offset in bytes, and those sums may overwrite x.
typedef struct { T sum; int restarted; } item;

item segment(T sum, int restarted) {
    item made = {sum, restarted};
    return made;
}

item neutral(void) { return segment(0, 0); }

item combine(item a, item b) {
    return segment(b.restarted ? b.sum : a.sum + b.sum, a.restarted | b.restarted);
}

#define VIEW(type, array) ((global type *)(array + array##_offset))
#define STARTS_SEGMENT(i) (VIEW(const FLAG, flags)[i] != 0)

#define SCAN_INPUTS global const char *x, int x_offset, global const char *flags, int flags_offset,
#define SCAN_OUTPUTS global char *inclusive, int inclusive_offset, global T *exclusive,
#define SCAN_LOAD(i) segment(VIEW(const T, x)[i], STARTS_SEGMENT(i))
#define SCAN_STORE(i, before, through, total) \
    (VIEW(T, inclusive)[i] = through.sum, exclusive[i] = STARTS_SEGMENT(i) ? 0 : before.sum)
