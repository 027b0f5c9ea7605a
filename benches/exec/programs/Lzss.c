/* The peer of Lzss.java. */

#include <stddef.h>
#include <stdint.h>

enum { BYTES = 8192, WINDOW = 4096, HASHES = 1024, SHORTEST = 3, LONGEST = 18, MOST_TRIES = 8 };

struct packer {
    int16_t head[HASHES], previous[WINDOW];
};

static ptrdiff_t insert(struct packer *p, const uint8_t *data, size_t at)
{
    size_t hash = (data[at] << 6 ^ data[at + 1] << 3 ^ data[at + 2]) & (HASHES - 1);
    int16_t first = p->head[hash];
    p->previous[at % WINDOW] = first;
    p->head[hash] = at;
    return first;
}

static size_t pack(struct packer *p, const uint8_t *data, size_t size, uint8_t *packed)
{
    __builtin_memset(p->head, -1, sizeof p->head);
    uint8_t *out = packed, *flags = NULL;
    unsigned flag = 0x100;
    for (size_t at = 0; at < size; flag <<= 1) {
        if (flag == 0x100) {
            flags = out++;
            *flags = 0;
            flag = 1;
        }
        size_t limit = size - at < LONGEST ? size - at : LONGEST, best = 0, distance = 0;
        ptrdiff_t from = limit >= SHORTEST ? insert(p, data, at) : -1;
        for (int tries = MOST_TRIES; tries > 0 && from >= 0 && at - from < WINDOW; tries--) {
            size_t length = 0;
            while (length < limit && data[from + length] == data[at + length])
                length++;
            if (length > best) {
                best = length;
                distance = at - from;
            }
            from = p->previous[from & (WINDOW - 1)];
        }
        if (best < SHORTEST) {
            *out++ = data[at++];
            continue;
        }
        *flags |= flag;
        *out++ = distance >> 4;
        *out++ = distance << 4 | (best - SHORTEST);
        for (size_t end = at + best; ++at < end;)
            if (at + SHORTEST <= size)
                insert(p, data, at);
    }
    return out - packed;
}

static void unpack(const uint8_t *in, size_t size, uint8_t *out)
{
    unsigned flags = 1;
    for (const uint8_t *end = in + size; in < end; flags >>= 1) {
        if (flags == 1)
            flags = *in++ | 0x100;
        if (!(flags & 1)) {
            *out++ = *in++;
            continue;
        }
        unsigned match = in[0] << 8 | in[1];
        in += 2;
        const uint8_t *from = out - (match >> 4);
        for (size_t left = (match & 15) + SHORTEST; left > 0; left--)
            *out++ = *from++;
    }
}

int64_t run(int rounds)
{
    static uint8_t data[BYTES], packed[BYTES + BYTES / 8];
    static struct packer packer;
    uint32_t seed = 7, hash = 0;
    for (size_t at = 0; at < BYTES;) {
        seed = seed * 1664525 + 1013904223;
        uint32_t letters = (seed >> 25) * 0x9e3779b1 >> (seed >> 25 & 15);
        for (; letters != 0 && at < BYTES - 1; letters >>= 4)
            data[at++] = 'a' + (letters & 15);
        data[at++] = ' ';
    }
    for (int round = 0; round < rounds; round++) {
        size_t size = pack(&packer, data, BYTES, packed);
        __builtin_memset(data, 0, BYTES);
        unpack(packed, size, data);
        hash = hash * 31 + size;
    }
    for (size_t i = 0; i < BYTES; i++)
        hash = hash * 31 + data[i];
    return (int32_t)hash;
}
