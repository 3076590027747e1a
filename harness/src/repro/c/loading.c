/* Opens the loader's and the drivers' libraries by hand, since a loader drops them in silence. */
#include "support.h"

#include <dlfcn.h>

void need_entry_point(const char *name) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    if (!loader)
        fail("%s", dlerror());
    if (!dlsym(loader, name))
        fail("the loader has no %s", name);
}

bool load_icd(const char *library) {
    say("stage: load %s", library);
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        say("%s", dlerror());
        return false;
    }
    if (dlsym(handle, "clGetExtensionFunctionAddress") || dlsym(handle, "clIcdGetPlatformIDsKHR"))
        return true;
    say("%s is no ICD: it has no clGetExtensionFunctionAddress", library);
    return false;
}
