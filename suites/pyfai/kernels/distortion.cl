// Resamples an image through compressed sparse rows, one for each pixel of the result.
// A pixel that nothing valid falls on is `empty`.
kernel void resample(global float *result, uint count, global const int *image, int dummy,
                     global const uint *offsets, global const uint *indices, global const float *shares,
                     float empty)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float sum = 0;
    bool filled = false;
    for (uint entry = offsets[i]; entry < offsets[i + 1]; entry++) {
        int value = image[indices[entry]];
        if (value == dummy)
            continue;
        sum += shares[entry] * value;
        filled = true;
    }
    result[i] = filled ? sum : empty;
}
