/* Follows launches to their end. A driver may accept one, drop it, and say so in its event alone. */
#include "support.h"

#include <pthread.h>

_Thread_local cl_event launched;

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static struct launch {
    cl_event event;
    const char *kernel;
    bool is_own;
} *launches;
static size_t count;

void watch_launch(cl_event event, const char *kernel) {
    pthread_mutex_lock(&guard);
    need((launches = realloc(launches, (count + 1) * sizeof *launches)), "more memory");
    launches[count++] = (struct launch){event, kernel, event == launched};
    launched = NULL;
    pthread_mutex_unlock(&guard);
}

void forget_launch(cl_event event) {
    pthread_mutex_lock(&guard);
    for (size_t i = 0; i < count; i++)
        if (launches[i].event == event)
            launches[i].event = NULL;
    pthread_mutex_unlock(&guard);
}

void forget_launches(void) {
    pthread_mutex_lock(&guard);
    for (; count > 0; count--)
        if (launches[count - 1].is_own)
            CALL(clReleaseEvent(launches[count - 1].event));
    pthread_mutex_unlock(&guard);
}

void judge_launches(void) {
    size_t kept = 0;
    pthread_mutex_lock(&guard);
    for (size_t i = 0; i < count; i++) {
        struct launch it = launches[i];
        cl_int state = CL_COMPLETE;
        if (it.event)
            CALL(clGetEventInfo(it.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
        if (state < CL_COMPLETE)
            fail("a launch of `%s` was accepted, and its event ended with the error %d", it.kernel, state);
        if (state > CL_COMPLETE)
            launches[kept++] = it;
        else if (it.is_own)
            CALL(clReleaseEvent(it.event));
    }
    count = kept;
    pthread_mutex_unlock(&guard);
}
