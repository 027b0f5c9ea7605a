/* The peer of Rice.java. */

#include <stddef.h>
#include <stdint.h>

enum { SAMPLES = 1024, ESCAPE = 12, VALUE_BITS = 17 };

struct bit_writer {
    uint8_t *at;
    uint32_t pending;
    unsigned pending_bits;
};

static void write_bits(struct bit_writer *writer, uint32_t value, unsigned bits)
{
    writer->pending = writer->pending << bits | value;
    writer->pending_bits += bits;
    while (writer->pending_bits >= 8) {
        writer->pending_bits -= 8;
        *writer->at++ = writer->pending >> writer->pending_bits;
    }
}

static uint8_t *finish(struct bit_writer *writer)
{
    write_bits(writer, 0, -writer->pending_bits & 7);
    return writer->at;
}

static size_t pack(const int16_t *samples, size_t length, uint8_t *packed)
{
    struct bit_writer writer = {packed, 0, 0};
    int32_t previous = 0;
    uint32_t total = 16, count = 1;
    for (size_t i = 0; i < length; i++) {
        int32_t sample = samples[i], difference = sample - previous;
        uint32_t value = difference >= 0 ? 2 * difference : -2 * difference - 1;
        unsigned low_bits = 0;
        while (count << low_bits < total)
            low_bits++;
        uint32_t quotient = value >> low_bits;
        if (quotient < ESCAPE) {
            write_bits(&writer, 1, quotient + 1);
            write_bits(&writer, value & ((1u << low_bits) - 1), low_bits);
        } else {
            write_bits(&writer, 1, ESCAPE + 1);
            write_bits(&writer, value, VALUE_BITS);
        }
        total += value;
        if (++count == 32) {
            total /= 2;
            count /= 2;
        }
        previous = sample;
    }
    return finish(&writer) - packed;
}

int64_t run(int blocks)
{
    static int16_t samples[SAMPLES];
    static uint8_t packed[SAMPLES * 4];
    uint32_t seed = 23, hash = 0;
    int32_t level = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        seed = seed * 1664525 + 1013904223;
        level += (int32_t)seed >> (25 + i / 256);
        samples[i] = level;
    }
    for (int block = 0; block < blocks; block++) {
        seed = seed * 1664525 + 1013904223;
        samples[(seed >> 16) % SAMPLES] ^= 0x400;
        size_t length = pack(samples, SAMPLES, packed);
        for (size_t i = 0; i < length; i++)
            hash = hash * 31 + packed[i];
    }
    return (int32_t)hash;
}
