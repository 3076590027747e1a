// Ragged lists, one row for each producer. A producer runs twice: first with `writing` off, to
// leave each row's length in `rows`; then, once a scan has made those into starts, to write.

typedef struct {
    global int *items;
    int start, length, writing;
} row;

row open_row(global int *items, global const int *rows, int i, int writing) {
    row opened = {items, writing ? rows[i] : 0, 0, writing};
    return opened;
}

void append(row *to, int value) {
    if (to->writing) to->items[to->start + to->length] = value;
    to->length++;
}

void close_row(const row *done, global int *rows, int i) {
    if (!done->writing) rows[i] = done->length;
}

// Row i holds i % 4 items.
kernel void produce_cycle(global int *items, global int *rows, int n, int writing) {
    int i = get_global_id(0);
    if (i >= n) return;
    row own = open_row(items, rows, i, writing);
    for (int k = 0; k < i % 4; k++) append(&own, 4 * i + k);
    close_row(&own, rows, i);
}

// Row i holds its element of an array that starts `offset` bytes into a buffer, as an integer.
kernel void produce_from(global int *items, global int *rows, int n, int writing,
                         global const char *buffer, int offset) {
    int i = get_global_id(0);
    if (i >= n) return;
    row own = open_row(items, rows, i, writing);
    append(&own, (int)((global const INPUT *)(buffer + offset))[i]);
    close_row(&own, rows, i);
}

// Three lists at once, in which only every fifth row has items.
kernel void produce_sparse(global int *items_a, global int *rows_a, global int *items_b,
                           global int *rows_b, global int *items_c, global int *rows_c, int n,
                           int writing) {
    int i = get_global_id(0);
    if (i >= n) return;
    row a = open_row(items_a, rows_a, i, writing);
    row b = open_row(items_b, rows_b, i, writing);
    row c = open_row(items_c, rows_c, i, writing);
    if (i % 5 == 0) {
        for (int k = 0; k < i / 5; k++) {
            append(&a, k);
            append(&b, k + i);
            append(&c, -k);
        }
    }
    close_row(&a, rows_a, i);
    close_row(&b, rows_b, i);
    close_row(&c, rows_c, i);
}

kernel void flag_filled(global int *filled, global const int *starts, int n) {
    int i = get_global_id(0);
    if (i < n) filled[i] = starts[i + 1] > starts[i];
}

// Keeps the number and the start of each row that has items, and after them the list's end.
// ranks[i] counts such rows before row i.
kernel void drop_empty(global int *kept_rows, global int *kept_starts, global const int *starts,
                       global const int *ranks, int n) {
    int i = get_global_id(0);
    if (i == n) {
        kept_starts[ranks[n]] = starts[n];
    } else if (i < n && ranks[i + 1] > ranks[i]) {
        kept_rows[ranks[i]] = i;
        kept_starts[ranks[i]] = starts[i];
    }
}
