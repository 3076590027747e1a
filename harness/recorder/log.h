/* Writes calls to disk, for harness/src/capture/log.rs to read.
 *
 * A process has two files in $CLVET_RECORD. NAME.calls has a line for each call, written before the driver gets it,
 * and another for its answer. NAME.data has the bytes that the lines point to.
 *
 *     7 transfer clEnqueueWriteBuffer queue=9402 to=9410 to_at=0 size=64 data=1280,64
 *     7 answer error=0 event=9433
 *
 * Every value is a list of numbers. Bytes and texts are an offset into NAME.data and a length. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Its `text` is null once the recording has stopped, and nothing is written then. */
typedef struct {
    FILE *text;
    char *start;
    size_t length;
    unsigned long number;
} line;

/* Rows of bytes in the host's memory. */
typedef struct {
    const char *start;
    size_t width, rows, slices, row_pitch, slice_pitch;
} block;

void open_log(void);
/* Counts towards the limit on allocations. */
void spend_memory(size_t size);
/* Counts towards the limit on commands. */
void spend_command(void);

void begin(line *call, const char *kind, const char *function);
void put(line *to, const char *key, uint64_t value);
void put_handle(line *to, const char *key, const void *handle);
void put_handles(line *to, const char *key, size_t count, void *const *handles);
void put_sizes(line *to, const char *key, size_t count, const size_t *sizes);
void put_bytes(line *to, const char *key, const void *bytes, size_t size);
void put_text(line *to, const char *key, const char *text);
/* The rows, without the gaps between them. A pitch of 0 means that there is no gap. */
void put_block(line *to, const char *key, block rows);
void send_line(line *call);
/* Starts the second line of a call that has been sent. */
void begin_answer(line *call, int32_t status);
