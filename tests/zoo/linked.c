/* A program that exports the first of HotSpot's symbols itself, as one with a JVM linked into it does. */
#include <stdio.h>

static void *rows[8];
void *gHotSpotVMStructs = rows;

int main(void)
{
    puts("READY");
    fflush(stdout);
    return getchar() != EOF;
}
