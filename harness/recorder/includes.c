/* Keeps the files that a source includes, at the time of the build: a program may delete them afterwards.
 *
 * It follows every #include, whatever #if it stands under. A file that is not found is the compiler's own, or unused. */
#include "layer.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 1024 };

typedef struct {
    line *call;
    const char *options;
    char *paths[MOST_FILES];
    size_t count;
} search;

/* The real path of a file, if it is there. */
static char *file_in(const char *folder, size_t length, const char *name) {
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, name);
    return size < (int)sizeof path ? realpath(path, NULL) : NULL;
}

static char *file_by_options(const char *options, const char *name) {
    char *found = NULL;
    for (const char *at = options; !found && (at = strstr(at, "-I")); at += 2) {
        if (at > options && !isspace((unsigned char)at[-1]))
            continue;
        const char *folder = at + 2 + strspn(at + 2, " \t");
        bool is_quoted = *folder == '"';
        folder += is_quoted;
        found = file_in(folder, strcspn(folder, is_quoted ? "\"" : " \t\n"), name);
    }
    return found;
}

static char *find(const search *it, const char *includer, const char *name, bool is_quoted) {
    if (*name == '/')
        return realpath(name, NULL);
    char *found = includer && is_quoted ? file_in(includer, (size_t)(strrchr(includer, '/') - includer), name) : NULL;
    found = found ?: file_by_options(it->options, name);
    /* PoCL and Oclgrind look in the working directory too. */
    return found ?: realpath(name, NULL);
}

static char *read_text(const char *path) {
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t room = 0;
    if (file && getdelim(&text, &room, '\0', file) < 0) {
        free(text);
        text = ferror(file) ? NULL : strdup("");
    }
    if (file)
        fclose(file);
    return text;
}

static void scan(search *it, const char *includer, const char *text);

static void follow(search *it, const char *includer, const char *name, bool is_quoted) {
    char *path = find(it, includer, name, is_quoted);
    if (!path)
        return;
    put_text(it->call, "includer", includer ?: "");
    put_text(it->call, "include_name", name);
    put_text(it->call, "include_path", path);
    bool is_new = it->count < MOST_FILES;
    for (size_t i = 0; is_new && i < it->count; i++)
        is_new = strcmp(it->paths[i], path) != 0;
    char *text = is_new ? read_text(path) : NULL;
    if (!text) {
        free(path);
        return;
    }
    it->paths[it->count++] = path;
    put_text(it->call, "file_path", path);
    put_text(it->call, "file_text", text);
    scan(it, path, text);
    free(text);
}

static void scan(search *it, const char *includer, const char *text) {
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", 7) != 0)
            continue;
        at += 7 + strspn(at + 7, " \t");
        char *name = *at == '"' || *at == '<' ? strndup(at + 1, strcspn(at + 1, "\">\n")) : NULL;
        if (name)
            follow(it, includer, name, *at == '"');
        free(name);
    }
}

void put_includes(line *call, const char *source, const char *options) {
    search it = {.call = call, .options = options};
    scan(&it, NULL, source);
    while (it.count > 0)
        free(it.paths[--it.count]);
}
