// A compensated dot product of two vectors of WIDTH floats. Follows error_free.cl.
#define PASTE(a, b) a##b
#define WITH_WIDTH(name, width) PASTE(name, width)
#define VECTOR WITH_WIDTH(float, WIDTH)
#define VSTORE WITH_WIDTH(vstore, WIDTH)

// The products and their errors are taken on whole vectors, then added lane by lane.
kernel void compensated_dot(global float2 *totals, global const VECTOR *a, global const VECTOR *b)
{
    size_t i = get_global_id(0);
    VECTOR product = a[i] * b[i];
    float products[WIDTH], errors[WIDTH];
    VSTORE(product, 0, products);
    VSTORE(FMA(a[i], b[i], -product), 0, errors);
    float2 total = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        total = pair_plus_float(pair_plus_float(total, products[lane]), errors[lane]);
    totals[i] = total;
}
