/* Callbacks and threads. */
#include "support.h"

#include <pthread.h>
#include <time.h>

enum { PATIENCE_MILLISECONDS = 10000 };

void pause_for(double seconds) {
    struct timespec rest = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    while (nanosleep(&rest, &rest) != 0) {}
}

void CL_CALLBACK note_call(cl_event event, cl_int given_status, void *user_data) {
    struct callback *callback = user_data;
    callback->given_event = event;
    callback->given_status = given_status;
    callback->calls++;
}

void expect_calls(struct callback *callback, const char *name, int times) {
    for (int waited = 0; callback->calls < times && waited < PATIENCE_MILLISECONDS; waited++)
        pause_for(0.001);
    int calls = callback->calls;
    if (calls != times)
        fail("the callback `%s` ran %d times, not %d", name, calls, times);
    if (calls > 0 && callback->given_event != callback->event)
        fail("the callback `%s` was given another event", name);
    /* A later state of the event is a smaller number, and may be what a driver reports. */
    if (calls > 0 && (callback->given_status < CL_COMPLETE || callback->given_status > callback->status))
        fail("the callback `%s` was given the status %d, not %d", name, callback->given_status,
             callback->status);
}

static void *run_body(void *body) {
    (*(const thread_body *)body)();
    return NULL;
}

void run_threads(size_t count, const thread_body *bodies) {
    pthread_t threads[count];
    for (size_t i = 0; i < count; i++)
        need(pthread_create(&threads[i], NULL, run_body, (void *)&bodies[i]) == 0, "more threads");
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}
