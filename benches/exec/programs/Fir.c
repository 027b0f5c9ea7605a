/* The peer of Fir.java. */

#include <stddef.h>
#include <stdint.h>

enum { SAMPLES = 1024, TAPS = 31 };

static const int16_t low_pass[TAPS] = {
    -39, -67, -68, 0, 156, 324, 327, 0, -621, -1189, -1139, 0, 2249, 5022, 7322, 8216,
    7322, 5022, 2249, 0, -1139, -1189, -621, 0, 327, 324, 156, 0, -68, -67, -39,
};

struct fir {
    const int16_t *taps;
    int16_t *history;
    size_t length, newest;
};

static int16_t filter(struct fir *fir, int16_t sample)
{
    fir->newest = (fir->newest == 0 ? fir->length : fir->newest) - 1;
    fir->history[fir->newest] = sample;
    const int16_t *tap = fir->taps;
    int32_t sum = 1 << 14;
    for (size_t i = fir->newest; i < fir->length; i++)
        sum += *tap++ * fir->history[i];
    for (size_t i = 0; i < fir->newest; i++)
        sum += *tap++ * fir->history[i];
    sum >>= 15;
    return sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
}

int64_t run(int blocks)
{
    static int16_t input[SAMPLES];
    uint32_t seed = 3, hash = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        seed = seed * 1664525 + 1013904223;
        input[i] = seed >> 16;
    }
    int16_t history[TAPS] = {0};
    struct fir fir = {.taps = low_pass, .history = history, .length = TAPS};
    for (int block = 0; block < blocks; block++)
        for (size_t i = 0; i < SAMPLES; i++)
            hash = hash * 31 + filter(&fir, input[i]);
    return (int32_t)hash;
}
