// Peak finders. Each appends what it finds to a list, in no particular order.

#define NO_PLACE UINT_MAX

uint lane_in_group(void) { return get_local_id(1) * get_local_size(0) + get_local_id(0); }

// Gives each work-item that `wants` one a place in a list, with one global atomic for the work-group.
// `counters` is two words.
uint reserve(bool wants, global uint *length, local uint *counters)
{
    if (lane_in_group() == 0)
        counters[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint place = wants ? atomic_inc(counters) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane_in_group() == 0)
        counters[1] = atomic_add(length, counters[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return wants ? counters[1] + place : NO_PLACE;
}

// Copies the work-group's part of an image, and `halo` pixels around it, with 0 beyond the image.
// The image's pixels are `step` floats apart. Returns where the work-item's own pixel is in the tile.
int load_tile(local float *tile, int halo, global const float *image, int step, int2 size)
{
    int2 group = (int2)(get_local_size(0), get_local_size(1));
    int2 extent = group + 2 * halo;
    int2 corner = group * (int2)(get_group_id(0), get_group_id(1)) - halo;
    for (int i = lane_in_group(); i < extent.x * extent.y; i += group.x * group.y) {
        int2 at = corner + (int2)(i % extent.x, i / extent.x);
        tile[i] = all(at >= 0 && at < size) ? image[(at.y * size.x + at.x) * step] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (get_local_id(1) + halo) * extent.x + get_local_id(0) + halo;
}

// Lists the pixels that stand `cutoff` deviations above the mean of the window around them.
// Bad pixels have no signal, and good ones have some.
kernel void window_peaks(global uint *length, global uint *found, global const float *pixels, int2 size,
                         int halo, float cutoff, local float *tile)
{
    local uint counters[2];
    int own = load_tile(tile, halo, pixels, 4, size), pitch = get_local_size(0) + 2 * halo;
    float count = 0, sum = 0, squares = 0;
    for (int dy = -halo; dy <= halo; dy++) {
        for (int dx = -halo; dx <= halo; dx++) {
            float value = tile[own + dy * pitch + dx];
            float lead = value > 0 ? tile[own] - value : 0;
            count += value > 0;
            sum += lead;
            squares += lead * lead;
        }
    }
    // mean(lead) > cutoff * deviation(lead), rearranged so that nothing cancels.
    bool stands_out = sum > 0 && sum * sum * (1 + cutoff * cutoff) > cutoff * cutoff * count * squares;
    uint place = reserve(stands_out, length, counters);
    if (place != NO_PLACE)
        found[place] = get_global_id(1) * size.x + get_global_id(0);
}

// Lists the pixels that stand above the rings' background by `cutoff` deviations and by `noise`, with their signal.
// `excess` gets by how much, and 0 for other pixels. `rings` holds (_, _, mean, deviation) at each bin's middle.
kernel void ring_outliers(global uint *length, global uint *found, global float *signals, global float *excess,
                          global const float4 *pixels, uint count, global const float *position,
                          global const float4 *rings, uint first_ring, int bins, float cutoff, float noise)
{
    local uint counters[2];
    size_t i = get_global_id(0);
    float above = 0;
    if (i < count) {
        float4 pixel = pixels[i];
        float along = clamp(position[i] - 0.5f, 0.0f, bins - 1.0f);
        int inner = min((int)along, bins - 2);
        float2 ring = mix(rings[first_ring + inner].zw, rings[first_ring + inner + 1].zw, along - inner);
        float lead = pixel.w > 0 ? pixel.x / pixel.z - ring.x : 0;
        above = lead > fmax(noise, cutoff * ring.y) ? lead : 0;
        excess[i] = above;
    }
    uint place = reserve(above > 0, length, counters);
    if (place != NO_PLACE) {
        found[place] = i;
        signals[place] = pixels[i].x;
    }
}

// Lists the maxima of `excess` that have `connected` outliers among their 3 x 3 pixels,
// each with (centroid's x, centroid's y, total, outliers).
kernel void centroids(global uint *length, global uint *found, global float4 *peaks, global const float *excess,
                      int2 size, int connected, local float *tile)
{
    local uint counters[2];
    int own = load_tile(tile, 1, excess, 1, size), pitch = get_local_size(0) + 2;
    float4 moments = 0;
    float greatest = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            float value = tile[own + dy * pitch + dx];
            moments += (float4)(dx * value, dy * value, value, value > 0);
            greatest = fmax(greatest, value);
        }
    }
    uint place = reserve(tile[own] == greatest && moments.w >= connected, length, counters);
    if (place != NO_PLACE) {
        float2 pixel = (float2)(get_global_id(0), get_global_id(1));
        found[place] = get_global_id(1) * size.x + get_global_id(0);
        peaks[place] = (float4)(pixel + moments.xy / moments.z, moments.zw);
    }
}
