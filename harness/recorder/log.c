#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char *directory;
    char name[PATH_MAX];
    int calls, data;
    bool is_on;
    /* A child of fork() makes files of its own, but only once it has a call to record. */
    bool is_unopened;
    unsigned long calls_begun;
    uint64_t data_size, bytes_left, memory_left, commands_left;
} state;

/* A function whose name ends in `_locked` needs the mutex held. */

static int create_locked(const char *extension) {
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.%s", state.name, extension);
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

/* The reason becomes the file's extension, since a full disk takes no further line. */
static void stop_locked(const char *reason) {
    char from[PATH_MAX + 16], to[PATH_MAX + 16];
    snprintf(from, sizeof from, "%s.calls", state.name);
    snprintf(to, sizeof to, "%s.%s", state.name, reason);
    if (state.is_on)
        rename(from, to);
    state.is_on = false;
}

static uint64_t limit(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : UINT64_MAX;
}

static bool is_on_locked(void) {
    if (state.is_unopened) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        snprintf(state.name, sizeof state.name, "%s/%012lld%09ld-%d", state.directory, (long long)now.tv_sec,
                 (long)now.tv_nsec, (int)getpid());
        state.calls = create_locked("calls");
        state.data = create_locked("data");
        state.is_unopened = false;
        state.is_on = true;
        state.data_size = 0;
        state.bytes_left = limit("CLVET_RECORD_BYTES");
        state.memory_left = limit("CLVET_RECORD_MEMORY");
        state.commands_left = limit("CLVET_RECORD_COMMANDS");
        if (state.calls < 0 || state.data < 0)
            stop_locked("unwritable");
    }
    return state.is_on;
}

static void lock(void) { pthread_mutex_lock(&mutex); }

static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void start_anew(void) {
    state.is_unopened = true;
    unlock();
}

void open_log(void) {
    const char *directory = getenv("CLVET_RECORD");
    if (!directory || !(state.directory = strdup(directory)))
        return;
    pthread_atfork(lock, unlock, start_anew);
    lock();
    state.is_unopened = true;
    is_on_locked();
    unlock();
}

static bool spend_locked(uint64_t *left, uint64_t amount, const char *reason) {
    if (is_on_locked() && amount > *left)
        stop_locked(reason);
    if (state.is_on)
        *left -= amount;
    return state.is_on;
}

void spend_memory(size_t size) {
    lock();
    spend_locked(&state.memory_left, size, "memory");
    unlock();
}

void spend_command(void) {
    lock();
    spend_locked(&state.commands_left, 1, "commands");
    unlock();
}

/* A bad pointer is the driver's to refuse, and write() takes it without a crash. */
static bool write_locked(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write(file, bytes, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0) {
            if (errno != EFAULT)
                stop_locked("unwritable");
            return false;
        }
        bytes += count;
        size -= (size_t)count;
        state.data_size += file == state.data ? (size_t)count : 0;
    }
    return true;
}

void begin(line *call, const char *kind, const char *function) {
    lock();
    call->number = ++state.calls_begun;
    call->text = is_on_locked() ? open_memstream(&call->start, &call->length) : NULL;
    unlock();
    if (call->text)
        fprintf(call->text, "%lu %s %s", call->number, kind, function);
}

void begin_answer(line *call, int32_t status) {
    lock();
    call->text = state.is_on ? open_memstream(&call->start, &call->length) : NULL;
    unlock();
    if (call->text)
        fprintf(call->text, "%lu answer error=%" PRIu32, call->number, -(uint32_t)status);
}

void put(line *to, const char *key, uint64_t value) {
    if (to->text)
        fprintf(to->text, " %s=%" PRIu64, key, value);
}

void put_handle(line *to, const char *key, const void *handle) { put(to, key, (uintptr_t)handle); }

void put_handles(line *to, const char *key, size_t count, void *const *handles) {
    for (size_t i = 0; handles && i < count; i++)
        put_handle(to, key, handles[i]);
}

void put_sizes(line *to, const char *key, size_t count, const size_t *sizes) {
    for (size_t i = 0; sizes && i < count; i++)
        put(to, key, sizes[i]);
}

void put_block(line *to, const char *key, block it) {
    if (!to->text || !it.start)
        return;
    size_t row_pitch = it.row_pitch ? it.row_pitch : it.width;
    size_t slice_pitch = it.slice_pitch ? it.slice_pitch : row_pitch * it.rows;
    uint64_t size = (uint64_t)it.width * it.rows * it.slices;
    lock();
    bool is_whole = spend_locked(&state.bytes_left, size, "bytes");
    uint64_t offset = state.data_size;
    for (size_t row = 0; is_whole && size && row < it.rows * it.slices; row++)
        is_whole = write_locked(state.data, it.start + row / it.rows * slice_pitch + row % it.rows * row_pitch, it.width);
    unlock();
    if (is_whole)
        fprintf(to->text, " %s=%" PRIu64 ",%" PRIu64, key, offset, size);
}

void put_bytes(line *to, const char *key, const void *bytes, size_t size) {
    put_block(to, key, (block){bytes, size, 1, 1, 0, 0});
}

void put_text(line *to, const char *key, const char *text) { put_bytes(to, key, text, text ? strlen(text) : 0); }

void send_line(line *call) {
    if (!call->text)
        return;
    fputc('\n', call->text);
    bool is_whole = fclose(call->text) == 0;
    lock();
    if (!is_whole)
        stop_locked("unwritable");
    if (state.is_on)
        write_locked(state.calls, call->start, call->length);
    unlock();
    free(call->start);
    call->text = NULL;
}
