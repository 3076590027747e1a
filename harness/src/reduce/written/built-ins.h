typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, size_t, uintptr_t;
typedef long ptrdiff_t, intptr_t;

#define VECTOR(T, N) typedef T T##N __attribute__((ext_vector_type(N)));
#define VECTORS(T) VECTOR(T, 2) VECTOR(T, 3) VECTOR(T, 4) VECTOR(T, 8) VECTOR(T, 16)
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(float) VECTORS(double)

size_t get_global_id(uint), get_global_size(uint), get_global_offset(uint);
size_t get_local_id(uint), get_local_size(uint), get_group_id(uint), get_num_groups(uint);
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
void barrier(uint);

#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
#define ANY_CALL(NAME) int __attribute__((overloadable)) NAME(...);
