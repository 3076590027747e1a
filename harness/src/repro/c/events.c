/* Callbacks and threads. */
#include "support.h"

#include <pthread.h>
#include <time.h>

enum { PATIENCE_MILLISECONDS = 10000 };

void pause_for(double seconds) {
    struct timespec rest = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    while (nanosleep(&rest, &rest) != 0) {}
}

static void note(struct callback *callback, void *object, cl_int given_status) {
    static atomic_int turns;
    callback->given_object = object;
    callback->given_status = given_status;
    callback->turn = ++turns;
    callback->calls++;
}

void CL_CALLBACK note_call(cl_event event, cl_int given_status, void *callback) {
    note(callback, event, given_status);
}

void CL_CALLBACK note_destruction(cl_mem memory, void *callback) {
    note(callback, memory, CL_COMPLETE);
}

void expect_called_after(struct callback *callback, const char *name, struct callback *earlier,
                         const char *earlier_name) {
    if (earlier->calls == 0 || earlier->turn >= callback->turn)
        fail("the callback `%s` did not run after `%s`", name, earlier_name);
}

void expect_calls(struct callback *callback, const char *name, int times) {
    for (int waited = 0; callback->calls < times && waited < PATIENCE_MILLISECONDS; waited++)
        pause_for(0.001);
    int calls = callback->calls;
    if (calls != times)
        fail("the callback `%s` ran %d times, not %d", name, calls, times);
    if (calls > 0 && callback->given_object != callback->object)
        fail("the callback `%s` was given another object", name);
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
