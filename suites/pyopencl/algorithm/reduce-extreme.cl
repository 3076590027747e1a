// The least or the greatest T: PICK is min or max, and NEUTRAL loses to every value.
typedef T item;

item neutral(void) { return NEUTRAL; }
item combine(item a, item b) { return PICK(a, b); }

#ifdef SUBSET
#define REDUCE_INPUTS global const T *x, global const int *indices,
#define REDUCE_LOAD(i) x[indices[i]]
#else
#define REDUCE_INPUTS global const T *x,
#define REDUCE_LOAD(i) x[i]
#endif
