/*
 * An agent that leaves unreadable pages inside readable mappings. It writes to `pages` the addresses of
 * a page that can be read and of each that cannot.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc 2.42 guards its stacks so. Linux has it from 6.13. */
#define GUARD_INSTALL 102

int Agent_OnLoad(void)
{
    long page = sysconf(_SC_PAGESIZE);
    char *stack = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(stack, 1, 3 * page);
    /* An older kernel has no such guards, and glibc falls back as this does. */
    if (madvise(stack + page, page, GUARD_INSTALL) && mprotect(stack + page, page, PROT_NONE)) return 1;

    /* A file that is mapped without its first page, as a class archive is, and beyond its end. */
    int file = open("short", O_RDWR | O_CREAT, 0600);
    if (ftruncate(file, 2 * page)) return 1;
    char *archive = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE, file, page);

    FILE *pages = fopen("pages", "w");
    fprintf(pages, "%p %p %p\n", stack + 2 * page, stack + page, archive + page);
    return fclose(pages);
}
