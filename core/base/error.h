/* Failure inside the core: a raise jumps to the nearest guard, which undoes the work so far.
 * Every public call sets its own guard, so a jump never crosses a host's code. */
#ifndef GK_BASE_ERROR_H
#define GK_BASE_ERROR_H

#include "gasket.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

/* GK_HOT goes on a definition, to inline it into other files too when the core is one unit. Forced
 * inlining in unoptimised C++ would leave cleanups that need the C++ library. */
#if !defined(__GNUC__) || !defined(__OPTIMIZE__)
#define GK_INLINE static inline
#define GK_HOT
#elif defined(__clang__)
#define GK_INLINE static inline __attribute__((always_inline))
#define GK_HOT __attribute__((always_inline))
#else
#define GK_INLINE static inline __attribute__((always_inline))
#define GK_HOT inline __attribute__((always_inline))
#endif

#if defined(__GNUC__)
#define GK_NORETURN __attribute__((noreturn, noinline, cold))
#define GK_NOINLINE __attribute__((noinline))
#define GK_COLD __attribute__((noinline, cold))
#define GK_RARELY(test) __builtin_expect(!!(test), 0)
#if defined(__MINGW32__) && !defined(__clang__)
#define GK_FORMAT(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#else
#define GK_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))
#endif
#else
#define GK_NORETURN __declspec(noreturn)
#define GK_NOINLINE __declspec(noinline)
#define GK_COLD __declspec(noinline)
#define GK_RARELY(test) (test)
#define GK_FORMAT(at)
#endif

/* GCC's own pair saves three words, but hides the jump from sanitizers. Apple's plain setjmp also
 * saves the signal mask, with a system call. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__linux__) &&       \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
typedef void *gk_jump[5];
#define GK_SETJMP(jump) __builtin_setjmp(jump)
#define GK_LONGJMP(jump) __builtin_longjmp(jump, 1)
#elif defined(__MINGW32__) && defined(__x86_64__)
/* Given a frame, longjmp unwinds to it, and crashes if it starts from the part of that function
 * that GCC moved aside as cold. There is nothing to unwind. */
typedef jmp_buf gk_jump;
#define GK_SETJMP(jump) _setjmp(jump, NULL)
#define GK_LONGJMP(jump) longjmp(jump, 1)
#elif defined(__APPLE__)
typedef jmp_buf gk_jump;
#define GK_SETJMP(jump) _setjmp(jump)
#define GK_LONGJMP(jump) _longjmp(jump, 1)
#else
typedef jmp_buf gk_jump;
#define GK_SETJMP(jump) setjmp(jump)
#define GK_LONGJMP(jump) longjmp(jump, 1)
#endif

#define GK_ZERO(object) memset(&(object), 0, sizeof(object))
#define GK_SHORT_MESSAGE 1024

/* For a known, small size on a hot path: compilers turn one long memset into a slow string
 * instruction, and this into plain stores. */
GK_INLINE void gk_clear(void *object, size_t size) {
    size_t at = 0;
#if defined(__GNUC__)
#pragma GCC unroll 16
#endif
    for (; at + 16 <= size; at += 16)
        memset((char *)object + at, 0, 16);
    memset((char *)object + at, 0, size - at);
}

/* Likewise, for a size that may be known. */
GK_INLINE void gk_copy(void *to, const void *from, size_t size) {
    size_t at = 0;
#if defined(__GNUC__)
#pragma GCC unroll 16
#endif
    for (; at + 16 <= size; at += 16)
        memcpy((char *)to + at, (const char *)from + at, 16);
    if (at < size)
        memcpy((char *)to + at, (const char *)from + at, size - at);
}

typedef struct gk_guard {
    gk_jump jump;
    struct gk_guard *outer;
} gk_guard;

/* What all core code needs: somewhere to get memory and somewhere to fail. */
typedef struct gk_context {
    gk_allocator allocator;
    size_t *bytes_used; /* a count to keep, or NULL */
    gk_guard *guard;
    gk_status status;
    bool hook_out_of_memory; /* memory ran out inside a hook, which could not raise it */
    bool withheld;           /* the recorded failure is only that a mirror lacks something */
    bool message_is_long;
    char *long_message;
    size_t long_capacity;
    char short_message[GK_SHORT_MESSAGE]; /* so that failing needs no memory */
} gk_context;

void gk_context_init(gk_context *context, const gk_allocator *allocator);
void gk_context_free(gk_context *context);
const char *gk_context_message(const gk_context *context);
/* Moves the recorded failure alone, over one that holds no memory. */
void gk_context_take_message(gk_context *to, gk_context *from);

/* Records a failure and returns its status. The arguments may include the current message. */
gk_status gk_set_error(gk_context *context, gk_status status, const char *format, ...) GK_FORMAT(3);
GK_NORETURN void gk_raise(gk_context *context, gk_status status, const char *format, ...)
    GK_FORMAT(3);
/* Raises the failure that is already recorded. */
GK_NORETURN void gk_reraise(gk_context *context);
GK_NORETURN void gk_raise_memory(gk_context *context);

/* Runs `body` under a guard that undoes nothing, and returns what it raised. */
gk_status gk_protect(gk_context *context, void (*body)(void *), void *argument);

#endif
