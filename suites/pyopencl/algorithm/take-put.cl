// Gathers and scatters ARRAYS arrays in one launch, each of them a pair of arguments.

// TIMES_k(F, name) calls F on k different names.
#define TIMES_2(F, name) F(name##0) F(name##1)
#define TIMES_4(F, name) TIMES_2(F, name##0) TIMES_2(F, name##1)
#define TIMES_8(F, name) TIMES_4(F, name##0) TIMES_4(F, name##1)
#define TIMES_16(F, name) TIMES_8(F, name##0) TIMES_8(F, name##1)

#if ARRAYS == 5
#define EACH_ARRAY(F) TIMES_4(F, a) F(b)
#elif ARRAYS == 17
#define EACH_ARRAY(F) TIMES_16(F, a) F(b)
#elif ARRAYS == 37
#define EACH_ARRAY(F) TIMES_16(F, a) TIMES_16(F, b) TIMES_4(F, c) F(d)
#endif

#define TARGET(name) global float *to_##name,
#define SOURCE(name) global const float *from_##name,
#define MOVE(name) to_##name[put] = from_##name[take];

kernel void take_put(EACH_ARRAY(TARGET) EACH_ARRAY(SOURCE) global const uint *puts,
                     global const uint *takes) {
    uint put = puts[get_global_id(0)], take = takes[get_global_id(0)];
    EACH_ARRAY(MOVE)
}
