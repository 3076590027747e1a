// Gathering and scattering elements of type T. No place occurs twice in a scatter.

kernel void ramp(global int *z, int first, int stride, long n) {
    FOR_EACH(i, n) z[i] = first + i * stride;
}

kernel void take(global T *z, global const T *x, global const int *places, long n) {
    FOR_EACH(i, n) z[i] = x[places[i]];
}

// With a stride of 0, one value goes to every place.
kernel void put(global T *z, global const T *x, int stride, global const int *places, long n) {
    FOR_EACH(i, n) z[places[i]] = x[i * stride];
}

#define NINE(EACH) EACH(0) EACH(1) EACH(2) EACH(3) EACH(4) EACH(5) EACH(6) EACH(7) EACH(8)
#define TARGET(k) global T *z##k,
#define SOURCE(k) global const T *x##k,
#define PUT(k) z##k[places[i]] = x##k[i];

kernel void put_nine(NINE(TARGET) NINE(SOURCE) global const int *places, long n) {
    FOR_EACH(i, n) {
        NINE(PUT)
    }
}
