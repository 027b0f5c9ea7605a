/* The peer of Framer.java. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STREAM_BYTES = 4096, MOST_PAYLOAD = 32, START = 0x7e, ESCAPE = 0x7d, FLIP = 0x20 };

struct framer {
    enum { IDLE, TYPE, LENGTH, PAYLOAD, ESCAPED, CHECK } state;
    unsigned type, sum, errors;
    size_t length, received;
    uint8_t payload[MOST_PAYLOAD];
};

static void store(struct framer *f, uint8_t octet)
{
    f->payload[f->received++] = octet;
    f->sum += octet;
    f->state = f->received == f->length ? CHECK : PAYLOAD;
}

static bool accept(struct framer *f, uint8_t octet)
{
    switch (f->state) {
    case IDLE:
        if (octet == START)
            f->state = TYPE;
        break;
    case TYPE:
        f->type = octet;
        f->sum = octet;
        f->state = LENGTH;
        break;
    case LENGTH:
        if (octet == 0 || octet > MOST_PAYLOAD) {
            f->errors++;
            f->state = IDLE;
        } else {
            f->length = octet;
            f->received = 0;
            f->sum += octet;
            f->state = PAYLOAD;
        }
        break;
    case PAYLOAD:
        if (octet == START) {
            f->errors++;
            f->state = TYPE;
        } else if (octet == ESCAPE) {
            f->state = ESCAPED;
        } else {
            store(f, octet);
        }
        break;
    case ESCAPED:
        store(f, octet ^ FLIP);
        break;
    case CHECK:
        f->state = IDLE;
        if (((f->sum + octet) & 0xff) == 0)
            return true;
        f->errors++;
        break;
    }
    return false;
}

static size_t transmit(uint8_t *stream, size_t capacity)
{
    uint32_t seed = 8;
    uint8_t *out = stream;
    while (out + 2 * MOST_PAYLOAD + 5 <= stream + capacity) {
        seed = seed * 1664525 + 1013904223;
        unsigned type = seed >> 29, length = (seed >> 20) % MOST_PAYLOAD + 1, sum = type + length;
        uint8_t *start = out;
        *out++ = START;
        *out++ = type;
        *out++ = length;
        for (unsigned i = 0; i < length; i++) {
            seed = seed * 1664525 + 1013904223;
            uint8_t octet = seed >> 25;
            sum += octet;
            if (octet == START || octet == ESCAPE) {
                *out++ = ESCAPE;
                octet ^= FLIP;
            }
            *out++ = octet;
        }
        *out++ = -sum;
        *out++ = seed >> 16;
        if (type == 0)
            start[seed >> 12 & 3] ^= 0x10;
    }
    return out - stream;
}

int64_t run(int rounds)
{
    static uint8_t stream[STREAM_BYTES];
    size_t size = transmit(stream, sizeof stream);
    struct framer framer = {.state = IDLE};
    uint32_t hash = 0;
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < size; i++)
            if (accept(&framer, stream[i]))
                hash = hash * 31 + framer.type + framer.payload[framer.length - 1];
    return (int64_t)framer.errors << 32 | hash;
}
