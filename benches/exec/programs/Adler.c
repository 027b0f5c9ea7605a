/* The peer of Adler.java. */

#include <stddef.h>
#include <stdint.h>

enum { MODULUS = 65521, LONGEST_RUN = 3800, PAGE_BYTES = 8192 };

struct adler {
    uint32_t low, high;
};

static void update(struct adler *sum, const uint8_t *data, size_t length)
{
    uint32_t a = sum->low, b = sum->high;
    while (length > 0) {
        size_t count = length < LONGEST_RUN ? length : LONGEST_RUN;
        length -= count;
        while (count--) {
            a += *data++;
            b += a;
        }
        a %= MODULUS;
        b %= MODULUS;
    }
    sum->low = a;
    sum->high = b;
}

int64_t run(int pages)
{
    static uint8_t page[PAGE_BYTES];
    uint32_t seed = 2;
    for (size_t i = 0; i < sizeof page; i++) {
        seed = seed * 1664525 + 1013904223;
        page[i] = seed >> 24;
    }
    struct adler sum = {.low = 1};
    for (int number = 0; number < pages; number++) {
        page[0] = number;
        update(&sum, page, sizeof page);
    }
    return sum.high << 16 | sum.low;
}
