// Both extremes and the number of elements at once, in a struct whose size is no power of two.
typedef struct { int least, greatest, count; } item;

item summary(int least, int greatest, int count) {
    item made = {least, greatest, count};
    return made;
}

item neutral(void) { return summary(INT_MAX, INT_MIN, 0); }

item combine(item a, item b) {
    return summary(min(a.least, b.least), max(a.greatest, b.greatest), a.count + b.count);
}

#define REDUCE_INPUTS global const int *x,
#define REDUCE_LOAD(i) summary(x[i], x[i], 1)
