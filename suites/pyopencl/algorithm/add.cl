// Addition in T, as the operator of a scan or a reduction.
typedef T item;

item neutral(void) { return (item)(0); }
item combine(item a, item b) { return a + b; }
