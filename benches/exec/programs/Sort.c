/* The peer of Sort.java. */

#include <stdint.h>

enum { SHORT = 12, MOST_READINGS = 1 << 16 };

static void swap(int32_t *a, int32_t *b)
{
    int32_t kept = *a;
    *a = *b;
    *b = kept;
}

static void insertion_sort(int32_t *low, int32_t *high)
{
    for (int32_t *i = low + 1; i <= high; i++) {
        int32_t value = *i, *j = i;
        for (; j > low && j[-1] > value; j--)
            *j = j[-1];
        *j = value;
    }
}

static void sort(int32_t *low, int32_t *high)
{
    while (high - low >= SHORT) {
        int32_t *middle = low + (high - low) / 2;
        if (*middle < *low)
            swap(middle, low);
        if (*high < *low)
            swap(high, low);
        if (*high < *middle)
            swap(high, middle);
        int32_t pivot = *middle, *i = low, *j = high;
        while (i <= j) {
            while (*i < pivot)
                i++;
            while (*j > pivot)
                j--;
            if (i <= j)
                swap(i++, j--);
        }
        if (j - low < high - i) {
            sort(low, j);
            low = i;
        } else {
            sort(i, high);
            high = j;
        }
    }
    insertion_sort(low, high);
}

int64_t run(int count)
{
    static int32_t readings[MOST_READINGS];
    uint32_t seed = 5, hash = 0;
    if (count < 1 || count > MOST_READINGS)
        __builtin_trap();
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        readings[i] = (int32_t)seed >> 8;
    }
    sort(readings, readings + count - 1);
    for (int i = 0; i < count; i++)
        hash = hash * 31 + readings[i];
    return (int32_t)hash;
}
