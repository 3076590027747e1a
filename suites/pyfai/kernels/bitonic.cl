// Three bitonic sorts, each with 32 bytes of local memory for a work-item. Follows lines.cl.
// In all of them, sorted runs of `run` values are merged by comparing places `stride` apart.

// Whether a place is to get the lesser of its own value and its partner's: -1 or 0 in each lane.
#define TAKES_LESSER(place, stride, run) ((((place) & (stride)) == 0) == (((place) & (run)) == 0))

// Whole float8 vectors go through builtins, which is where a CPU without AVX differs.
float8 exchange8(float8 own, float8 partner, int8 takes_lesser)
{
    return select(fmax(own, partner), fmin(own, partner), takes_lesser);
}

kernel void sort_float8(global float *image, uint2 steps, local float8 *shared)
{
    const uint8 lanes = (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint lane = lane_in_line();
    uint8 place = 8 * lane + lanes;
    float8 own = load_pixels(image, steps);
    for (uint run = 2; run <= 8 * lanes_in_line(); run *= 2) {
        for (uint stride = run / 2; stride >= 8; stride /= 2) {
            shared[lane] = own;
            barrier(CLK_LOCAL_MEM_FENCE);
            own = exchange8(own, shared[lane ^ (stride / 8)], TAKES_LESSER(place, stride, run));
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        for (uint stride = min(run / 2, 4u); stride > 0; stride /= 2)
            own = exchange8(own, shuffle(own, lanes ^ stride), TAKES_LESSER(place, stride, run));
    }
    store_pixels(own, image, steps);
}

// A comparison's result becomes the mask of a shuffle.
float4 exchange4(float4 own, float4 partner, int4 takes_lesser)
{
    int4 takes_partner = select(partner > own, partner < own, takes_lesser);
    return shuffle2(own, partner, (uint4)(0, 1, 2, 3) + (as_uint4(takes_partner) & 4u));
}

kernel void sort_by_shuffles(global float *image, uint2 steps, local float4 *shared)
{
    const uint4 lanes = (uint4)(0, 1, 2, 3);
    uint lane = lane_in_line();
    uint4 front_place = 8 * lane + lanes, back_place = front_place + 4;
    float8 own = load_pixels(image, steps);
    float4 front = own.lo, back = own.hi;
    for (uint run = 2; run <= 8 * lanes_in_line(); run *= 2) {
        for (uint stride = run / 2; stride >= 8; stride /= 2) {
            shared[2 * lane] = front;
            shared[2 * lane + 1] = back;
            barrier(CLK_LOCAL_MEM_FENCE);
            uint partner = lane ^ (stride / 8);
            front = exchange4(front, shared[2 * partner], TAKES_LESSER(front_place, stride, run));
            back = exchange4(back, shared[2 * partner + 1], TAKES_LESSER(back_place, stride, run));
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        for (uint stride = min(run / 2, 4u); stride > 0; stride /= 2) {
            float4 front_partner = shuffle2(front, back, lanes ^ stride);
            float4 back_partner = shuffle2(front, back, (lanes + 4) ^ stride);
            front = exchange4(front, front_partner, TAKES_LESSER(front_place, stride, run));
            back = exchange4(back, back_partner, TAKES_LESSER(back_place, stride, run));
        }
    }
    store_pixels((float8)(front, back), image, steps);
}

// The strides of 2 and 1, which stay inside a vector.
float4 merge_within(float4 v, bool rising)
{
    v = (float4)(min(v.lo, v.hi), max(v.lo, v.hi));
    v = (float4)(min(v.even, v.odd), max(v.even, v.odd)).xzyw;
    return rising ? v : v.wzyx;
}

// The values stay in local memory, and a work-item orders a different two vectors at each step.
kernel void sort_in_place(global float *image, uint2 steps, local float4 *shared)
{
    uint lane = lane_in_line();
    float8 own = load_pixels(image, steps);
    float4 lesser = min(own.even, own.odd), greater = max(own.even, own.odd);
    shared[2 * lane] = merge_within((float4)(lesser.x, greater.xy, lesser.y), true);
    shared[2 * lane + 1] = merge_within((float4)(lesser.z, greater.zw, lesser.w), false);
    barrier(CLK_LOCAL_MEM_FENCE);
    // Here `run` and `stride` count vectors.
    for (uint run = 2; run <= 2 * lanes_in_line(); run *= 2) {
        for (uint stride = run / 2; stride > 0; stride /= 2) {
            uint i = 2 * lane - (lane & (stride - 1));
            bool rising = (i & run) == 0;
            lesser = min(shared[i], shared[i + stride]);
            greater = max(shared[i], shared[i + stride]);
            if (stride == 1) {
                lesser = merge_within(lesser, rising);
                greater = merge_within(greater, rising);
            }
            shared[i] = rising ? lesser : greater;
            shared[i + stride] = rising ? greater : lesser;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    store_pixels((float8)(shared[2 * lane], shared[2 * lane + 1]), image, steps);
}
