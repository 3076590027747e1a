// Each work-item reads an image at the place that it is given.
kernel void sample_2d(global float4 *z, read_only image2d_t picture, sampler_t how, global const float2 *at) {
    size_t i = get_global_id(0);
    z[i] = read_imagef(picture, how, at[i]);
}

kernel void unpack_2d(global float *z, read_only image2d_t picture, sampler_t how) {
    int x = get_global_id(0), y = get_global_id(1);
    z[y * get_image_width(picture) + x] = read_imagef(picture, how, (int2)(x, y)).x;
}

kernel void unpack_3d(global float2 *z, read_only image3d_t volume, sampler_t how) {
    int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
    z[(at.z * get_image_height(volume) + at.y) * get_image_width(volume) + at.x] = read_imagef(volume, how, at).xy;
}

kernel void pack_2d(write_only image2d_t picture, global const float4 *x) {
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imagef(picture, at, x[at.y * get_global_size(0) + at.x]);
}
