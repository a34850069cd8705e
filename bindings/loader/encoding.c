/* Turns a file's bytes into UTF-8, with the system's converter. */
#include "loader/loader.h"

/* In every encoding that Gasket names, a byte becomes at most this many. */
#define GKL_MOST_GROWTH 3

typedef struct gkl_conversion {
    const char *bytes;
    size_t size;
    char *text;
    size_t length; /* of the text, as far as the converter got */
} gkl_conversion;

typedef enum gkl_converted {
    GKL_CONVERTED,
    GKL_BAD_BYTES,
    GKL_NO_CONVERTER
} gkl_converted;

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>

/* Not from <windows.h>, whose macros would reach every later source in a build as one file. */
#ifdef __cplusplus
extern "C" {
#endif
__declspec(dllimport) int __stdcall IsValidCodePage(unsigned);
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long, const char *, int,
                                                        wchar_t *, int);
__declspec(dllimport) int __stdcall WideCharToMultiByte(unsigned, unsigned long, const wchar_t *,
                                                        int, char *, int, const char *, int *);
#ifdef __cplusplus
}
#endif

enum {
    GKL_PAGE_UTF16LE = 1200,
    GKL_PAGE_UTF16BE = 1201,
    GKL_PAGE_UTF8 = 65001,
    GKL_REFUSE_BAD_BYTES = 0x08, /* MB_ERR_INVALID_CHARS */
    GKL_REFUSE_BAD_UNITS = 0x80  /* WC_ERR_INVALID_CHARS */
};

/* The size of the first line. A line feed is never part of another character. */
static int gkl_line_size(unsigned page, const char *bytes, int size) {
    int width = page == GKL_PAGE_UTF16LE || page == GKL_PAGE_UTF16BE ? 2 : 1;
    const char *feed = page == GKL_PAGE_UTF16BE ? "\0\n" : "\n";
    for (int at = 0; at + width <= size; at += width)
        if (memcmp(bytes + at, feed, (size_t)width) == 0)
            return at + width;
    return size;
}

/* Windows converts only to and from its own UTF-16. It does not say where it met a bad byte, so it
   is given a line at a time. */
static gkl_converted gkl_convert(lua_State *L, gkl_conversion *job) {
    unsigned page = (unsigned)luaL_checkinteger(L, 3);
    wchar_t *wide = (wchar_t *)lua_newuserdata(L, job->size * sizeof(wchar_t));
    if (page != GKL_PAGE_UTF16LE && page != GKL_PAGE_UTF16BE && !IsValidCodePage(page))
        return GKL_NO_CONVERTER;
    for (const char *line = job->bytes, *end = line + job->size; line < end;) {
        int size = gkl_line_size(page, line, (int)(end - line));
        int units = size % 2 == 0 ? size / 2 : 0;
        if (page == GKL_PAGE_UTF16LE)
            memcpy(wide, line, (size_t)size);
        else if (page == GKL_PAGE_UTF16BE)
            _swab((char *)line, (char *)wide, size);
        else
            units = MultiByteToWideChar(page, GKL_REFUSE_BAD_BYTES, line, size, wide, size);
        int length =
            WideCharToMultiByte(GKL_PAGE_UTF8, GKL_REFUSE_BAD_UNITS, wide, units,
                                job->text + job->length, size * GKL_MOST_GROWTH, NULL, NULL);
        if (length == 0)
            return GKL_BAD_BYTES;
        job->length += (size_t)length;
        line += size;
    }
    return GKL_CONVERTED;
}
#else
#include <iconv.h>

/* Nothing may raise while the converter is open. */
static gkl_converted gkl_convert(lua_State *L, gkl_conversion *job) {
    char *in = (char *)job->bytes, *out = job->text;
    size_t unread = job->size, room = job->size * GKL_MOST_GROWTH;
    iconv_t converter = iconv_open("UTF-8", luaL_checkstring(L, 2));
    if ((intptr_t)converter == -1)
        return GKL_NO_CONVERTER;
    iconv(converter, &in, &unread, &out, &room);
    iconv(converter, NULL, NULL, &out, &room); /* a letter may be held back for its accent */
    iconv_close(converter);
    job->length = (size_t)(out - job->text);
    return unread == 0 ? GKL_CONVERTED : GKL_BAD_BYTES;
}
#endif

int gkl_native_to_utf8(lua_State *L) {
    gkl_conversion job = {NULL, 0, NULL, 0};
    job.bytes = luaL_checklstring(L, 1, &job.size);
    if (job.size > INT_MAX / GKL_MOST_GROWTH)
        gkl_error(L, "the text is too long");
    job.text = (char *)lua_newuserdata(L, job.size * GKL_MOST_GROWTH);
    gkl_converted outcome = gkl_convert(L, &job);
    if (outcome == GKL_NO_CONVERTER)
        return 0;
    lua_pushlstring(L, job.text, job.length);
    lua_pushboolean(L, outcome == GKL_CONVERTED);
    return 2;
}
