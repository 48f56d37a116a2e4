#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool reserve(sf_text *text, size_t more) {
    if (text->failed || text->length + more < text->capacity)
        return !text->failed;
    size_t capacity = 2 * text->capacity + more + 1;
    char *chars = realloc(text->chars, capacity);
    text->failed = !chars;
    if (chars) {
        text->chars = chars;
        text->capacity = capacity;
    }
    return !text->failed;
}

void sf_print(sf_text *text, const char *format, ...) {
    for (size_t needed = 256; reserve(text, needed);) {
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->chars + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

skipfft_status sf_text_finish(sf_text *text, char **chars) {
    sf_print(text, "%s", "");
    if (text->failed) {
        free(text->chars);
        *chars = NULL;
        return sf_out_of_memory("text");
    }
    *chars = text->chars;
    return SKIPFFT_OK;
}
