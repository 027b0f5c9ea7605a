/* Preloaded into a JVM, counts the calls to the allocator that a SIGPROF handler makes. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

static _Thread_local volatile int inside __attribute__((tls_model("initial-exec")));
static atomic_int signals, calls;
static void (*handler)(int, siginfo_t *, void *);

static void note(void) { if (inside) calls++; }

void *malloc(size_t size) { note(); return __libc_malloc(size); }
void *calloc(size_t count, size_t size) { note(); return __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { note(); return __libc_realloc(old, size); }
void free(void *old) { note(); __libc_free(old); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    note();
    return (*result = __libc_memalign(alignment, size)) ? 0 : ENOMEM;
}

static void watched(int signal, siginfo_t *info, void *context) {
    signals++;
    inside = 1;
    handler(signal, info, context);
    inside = 0;
}

int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    int (*next)(int, const struct sigaction *, struct sigaction *) = dlsym(RTLD_NEXT, "sigaction");
    if (signal != SIGPROF || !action) return next(signal, action, old);
    struct sigaction wrapped = *action;
    handler = action->sa_sigaction;
    wrapped.sa_sigaction = watched;
    return next(signal, &wrapped, old);
}

/* The control shows that an allocation made in another library is seen. */
__attribute__((destructor)) static void report(void) {
    int in_handlers = calls;
    char *(*volatile duplicate)(const char *) = strdup;
    inside = 1;
    char *copy = duplicate("control");
    inside = 0;
    free(copy);
    fprintf(stderr, "signals %d\nallocator: handlers %d, control %d\n", signals, in_handlers,
            calls - in_handlers);
}
