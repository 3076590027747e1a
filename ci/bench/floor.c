/*
 * floor FILE...: builds, launches and checks each of generate.py's kernels in this one process.
 * It has no isolation and writes no report, so it is the least that any harness could cost.
 */
#include "../../fixtures/fault-icd/check/client.h"

#include <string.h>

enum { ELEMENTS = 64 };

static void run(struct client client, const char *path)
{
    char source[8192] = {0};
    FILE *file = fopen(path, "r");
    check(!file || !fread(source, 1, sizeof source - 1, file), path);
    fclose(file);
    int factor, term;
    const char *formula = strstr(source, "x[i] * ");
    check(!formula || sscanf(formula, "x[i] * %d + %d", &factor, &term) != 2, path);

    cl_int values[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = i;
    cl_kernel kernel = build_kernel(client, source, "", "affine");
    cl_mem z = MAKE(clCreateBuffer, client.context, CL_MEM_READ_WRITE, sizeof values, NULL);
    cl_mem x = MAKE(clCreateBuffer, client.context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
    TRY(clSetKernelArg(kernel, 0, sizeof z, &z));
    TRY(clSetKernelArg(kernel, 1, sizeof x, &x));
    TRY(clEnqueueNDRangeKernel(client.queue, kernel, 1, NULL, &(size_t){ELEMENTS}, NULL, 0, NULL, NULL));
    TRY(clEnqueueReadBuffer(client.queue, z, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < ELEMENTS; i++)
        check(values[i] != i * factor + term, path);
    TRY(clReleaseMemObject(x));
    TRY(clReleaseMemObject(z));
    TRY(clReleaseKernel(kernel));
}

int main(int count, char **paths)
{
    struct client client = open_client();
    for (int i = 1; i < count; i++)
        run(client, paths[i]);
    return 0;
}
