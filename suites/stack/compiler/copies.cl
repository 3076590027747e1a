// Each group gathers `count` elements and as many strided ones, swaps the two lots and reverses them, and scatters them back.
#define COPIES(T)                                                                                             \
    kernel void copies_##T(global T *packed, global T *spread, local T *a, local T *b, int count, int stride) { \
        packed += get_group_id(0) * (count + 1);                                                              \
        spread += get_group_id(0) * count * stride;                                                           \
        prefetch(packed, count);                                                                              \
        event_t both = async_work_group_copy(a, packed, count, 0);                                            \
        both = async_work_group_strided_copy(b, spread, count, stride, both);                                 \
        wait_group_events(1, &both);                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                  \
        for (int i = get_local_id(0); i < count; i += get_local_size(0)) {                                    \
            T kept = a[i];                                                                                    \
            a[i] = b[count - 1 - i];                                                                          \
            b[count - 1 - i] = kept;                                                                          \
        }                                                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
        event_t each[2];                                                                                      \
        each[0] = async_work_group_copy(packed, a, count, 0);                                                 \
        each[1] = async_work_group_strided_copy(spread, b, count, stride, 0);                                 \
        wait_group_events(2, each);                                                                           \
    }

COPIES(uchar) COPIES(short2) COPIES(int) COPIES(float3) COPIES(float4) COPIES(uint16)
