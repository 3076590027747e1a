// One section for each claim, chosen by -DTEST_<claim>. Each gives x + 5 by way of what is claimed,
// for x from 0 to 999. `cell` is the work-item's own word of global memory, and holds 0.
#if !CLAIM
#error the device claims this, but its compiler does not define the macro
#endif

#ifdef TEST_cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef TEST_cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef TEST_cl_khr_byte_addressable_store
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#endif
#ifdef TEST_cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef TEST___opencl_c_program_scope_global_variables
global int five = 5;
#endif
#ifdef TEST___opencl_c_generic_address_space
int add_through(int *a, int *b) { return *a + *b; }
#endif

kernel void claim(global int *z, global const int *input, global int *cells) {
    size_t i = get_global_id(0);
    int x = input[i];
    global int *cell = cells + i;

#if defined TEST_cl_khr_fp64 || defined TEST___opencl_c_fp64
    // 2^40 + x has more bits than a float holds.
    volatile double wide = 0x1p40 + x;
    z[i] = (int)(wide - 0x1p40) + (int)sqrt(25.0 + *cell);
#elif defined TEST_cl_khr_fp16
    half narrow = (half)x;
    z[i] = (int)fabs(-narrow - (half)5);
#elif defined TEST___opencl_c_int64 || defined TEST_cles_khr_int64
    volatile long wide = (long)x << 40;
    z[i] = (int)((wide + (5L << 40)) >> 40);
#elif defined TEST_cl_khr_byte_addressable_store
    global uchar *bytes = (global uchar *)cell;
    bytes[1 + x % 2] = 1;
    z[i] = x + 4 + (*cell == 0x100 || *cell == 0x10000);
#elif defined TEST_cl_khr_integer_dot_product || defined TEST___opencl_c_integer_dot_product_input_4x8bit_packed
    z[i] = dot_4x8packed_uu_uint(x | 5 << 24, 0x01000001) + (x & ~255);
#elif defined TEST___opencl_c_integer_dot_product_input_4x8bit
    z[i] = dot((uchar4)(x % 250, x / 250, 5, 0), (uchar4)(1, 250, 1, 9));
#elif defined TEST_cl_khr_extended_bit_ops
    z[i] = bit_reverse(bit_reverse(x)) + bitfield_extract_unsigned(0x50u + *cell, 4, 4);
#elif defined TEST___opencl_c_program_scope_global_variables
    z[i] = x + five;
#elif defined TEST___opencl_c_generic_address_space
    *cell = 5;
    z[i] = add_through(&x, cell);
#elif defined TEST___opencl_c_work_group_collective_functions
    z[i] = x + 5 * work_group_reduce_add(1) / (int)get_local_size(0);

#elif defined TEST___opencl_c_atomic_order_acq_rel
#define ORDER_AND_SCOPE memory_order_acq_rel, memory_scope_work_group
#elif defined TEST___opencl_c_atomic_order_seq_cst
#define ORDER_AND_SCOPE memory_order_seq_cst, memory_scope_work_group
#elif defined TEST___opencl_c_atomic_scope_device
#define ORDER_AND_SCOPE memory_order_relaxed, memory_scope_device
#elif defined TEST___opencl_c_atomic_scope_all_devices
#define ORDER_AND_SCOPE memory_order_relaxed, memory_scope_all_svm_devices

#elif defined TEST_cl_khr_subgroups || defined TEST___opencl_c_subgroups || defined TEST_cl_intel_subgroups
    z[i] = x + 5 * sub_group_reduce_add(1) / (int)get_sub_group_size();
#elif defined TEST_cl_khr_subgroup_extended_types
    z[i] = x + 5 * sub_group_reduce_add((short)1) / (int)get_sub_group_size();
#elif defined TEST_cl_khr_subgroup_non_uniform_arithmetic
    z[i] = x + 5 * sub_group_non_uniform_reduce_add(1) / (int)get_sub_group_size();
#elif defined TEST_cl_khr_subgroup_non_uniform_vote
    z[i] = x + 4 + (!!sub_group_elect() == (get_sub_group_local_id() == 0));
#elif defined TEST_cl_khr_subgroup_ballot
    uint4 lanes = popcount(sub_group_ballot(1));
    z[i] = x + 5 * (lanes.x + lanes.y + lanes.z + lanes.w) / get_sub_group_size();
#elif defined TEST_cl_khr_subgroup_shuffle
    z[i] = x + sub_group_shuffle(5 + get_sub_group_local_id(), 0);
#elif defined TEST_cl_khr_subgroup_shuffle_relative
    uint lane = get_sub_group_local_id(), below = sub_group_shuffle_up(lane, 1);
    z[i] = x + 4 + (lane == 0 ? 1 : lane - below);
#elif defined TEST_cl_khr_subgroup_clustered_reduce
    z[i] = sub_group_clustered_reduce_add(x, 1) + 5;
#else
#error this claim has no section
#endif

#ifdef ORDER_AND_SCOPE
    atomic_fetch_add_explicit((volatile global atomic_int *)cell, x, ORDER_AND_SCOPE);
    z[i] = atomic_fetch_add_explicit((volatile global atomic_int *)cell, 1, ORDER_AND_SCOPE) + 5;
#endif
}
