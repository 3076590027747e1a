// Philox4x32-10 and Threefry4x32-20, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers:
// as easy as 1, 2, 3" (2011). GENERATOR names the one in use.
uint4 philox4x32(uint4 block, uint4 key) {
    const uint2 multipliers = (uint2)(0xd2511f53, 0xcd9e8d57);
    for (int round = 0; round < 10; round++) {
        uint2 high = mul_hi(block.xz, multipliers), low = block.xz * multipliers;
        block = (uint4)(high.y ^ block.y ^ key.x, low.y, high.x ^ block.w ^ key.y, low.x);
        key.xy += (uint2)(0x9e3779b9, 0xbb67ae85);
    }
    return block;
}

constant uint ROTATIONS[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5}, {6, 20}, {17, 11}, {25, 10}, {18, 20}};

uint4 threefry4x32(uint4 block, uint4 key) {
    uint spare = 0x1bd11bda ^ key.x ^ key.y ^ key.z ^ key.w;
    block += key;
    for (uint round = 0; round < 20; round++) {
        block.xz += block.yw;
        block.yw = (uint2)(rotate(block.w, ROTATIONS[round % 8][1]) ^ block.z,
                           rotate(block.y, ROTATIONS[round % 8][0]) ^ block.x);
        if (round % 4 == 3) {
            uint oldest = key.x;
            key = (uint4)(key.yzw, spare);
            spare = oldest;
            block += key + (uint4)(0, 0, 0, round / 4 + 1);
        }
    }
    return block;
}

kernel void blocks(global uint4 *z, global const uint4 *counters, global const uint4 *keys) {
    size_t i = get_global_id(0);
    z[i] = GENERATOR(counters[i], keys[i]);
}

// The loop of a kernel that fills n values, four from each block. `i` is the block's number.
#define EACH_BLOCK for (uint i = get_global_id(0); 4 * i < n; i += get_global_size(0))
#define WORDS GENERATOR((uint4)(i, 0, 0, 0), key)

// The last block may have more values than are wanted.
#define STORE(four)                           \
    z[4 * i] = four.x;                        \
    if (4 * i + 1 < n) z[4 * i + 1] = four.y; \
    if (4 * i + 2 < n) z[4 * i + 2] = four.z; \
    if (4 * i + 3 < n) z[4 * i + 3] = four.w;

// Uniform between a and b, or normal with mean a and deviation b (by Box and Muller's transform).
#define REALS(T)                                                                            \
    kernel void fill_##T(global T *z, uint n, uint4 key, int normal, T a, T b) {            \
        EACH_BLOCK {                                                                        \
            T##4 unit = convert_##T##4(WORDS >> 8) * 0x1p-24f, four = a + (b - a) * unit;   \
            if (normal) {                                                                   \
                T##2 radius = b * sqrt(-2 * log(1 - unit.xz));                              \
                four.xz = a + radius * cospi(2 * unit.yw);                                  \
                four.yw = a + radius * sinpi(2 * unit.yw);                                  \
            }                                                                               \
            STORE(four)                                                                     \
        }                                                                                   \
    }

// From low up to low + span. The divisor, 2^32, is an argument so that it stays a 64-bit division.
#define INTEGERS(T)                                                                         \
    kernel void fill_##T(global T *z, uint n, uint4 key, T low, long span, long divisor) {  \
        EACH_BLOCK {                                                                        \
            T##4 four = low + convert_##T##4(convert_long4(WORDS) * span / divisor);        \
            STORE(four)                                                                     \
        }                                                                                   \
    }

REALS(float)
INTEGERS(int)
INTEGERS(long)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
REALS(double)
#endif
