// Every work-item of one group works on the same five words, of type T, in global or local memory.
#if !CLAIM
#error the device claims this extension, but its compiler does not define the macro
#endif

#if WIDTH == 64
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#elif defined IN_local
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#else
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#endif

kernel void contend(global T *words, global const T *x) {
    size_t i = get_local_id(0);
#ifdef IN_local
    local T w[5];
    for (int k = 0; i == 0 && k < 5; k++) w[k] = words[k];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global T *w = words;
#endif
#if EXTENDED
    atom_min(w + 0, x[i]);
    atom_max(w + 1, x[i]);
    atom_or(w + 2, (T)1 << (WIDTH - 2 - i));
    atom_and(w + 3, ~((T)1 << i));
    atom_xor(w + 4, (T)3 << i);
#else
    atom_add(w + 0, x[i]);
    atom_sub(w + 1, x[i]);
    atom_inc(w + 2);
    atom_dec(w + 3);
    atom_cmpxchg(w + 4, (T)0, x[0]);
#endif
#ifdef IN_local
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; i == 0 && k < 5; k++) words[k] = w[k];
#endif
}
