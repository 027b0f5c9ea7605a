/* The peer of Speck.java. */

#include <stddef.h>
#include <stdint.h>

enum { ROUNDS = 27, BLOCK = 8, PACKET = 128 };

struct speck {
    uint32_t round_keys[ROUNDS];
};

static uint32_t rotate_left(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static uint32_t rotate_right(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

static void expand_key(struct speck *cipher, const uint32_t key[4])
{
    uint32_t words[3] = {key[1], key[2], key[3]};
    uint32_t round_key = key[0];
    for (unsigned i = 0; i < ROUNDS; i++) {
        cipher->round_keys[i] = round_key;
        uint32_t word = (rotate_right(words[i % 3], 8) + round_key) ^ i;
        words[i % 3] = word;
        round_key = rotate_left(round_key, 3) ^ word;
    }
}

static uint32_t load(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static void store(uint8_t *at, uint32_t word)
{
    at[0] = word;
    at[1] = word >> 8;
    at[2] = word >> 16;
    at[3] = word >> 24;
}

static uint64_t encrypt(const struct speck *cipher, uint8_t *data, size_t length, uint64_t vector)
{
    uint32_t x = vector >> 32, y = vector;
    for (uint8_t *at = data; at < data + length; at += BLOCK) {
        y ^= load(at);
        x ^= load(at + 4);
        for (size_t i = 0; i < ROUNDS; i++) {
            x = (rotate_right(x, 8) + y) ^ cipher->round_keys[i];
            y = rotate_left(y, 3) ^ x;
        }
        store(at, y);
        store(at + 4, x);
    }
    return (uint64_t)x << 32 | y;
}

int64_t run(int packets)
{
    uint32_t key[4], seed = 21;
    uint8_t packet[PACKET];
    for (size_t i = 0; i < 4; i++) {
        seed = seed * 1664525 + 1013904223;
        key[i] = seed;
    }
    for (size_t i = 0; i < PACKET; i++) {
        seed = seed * 1664525 + 1013904223;
        packet[i] = seed >> 24;
    }
    struct speck cipher;
    expand_key(&cipher, key);
    uint64_t last = 0;
    for (int i = 0; i < packets; i++)
        last = encrypt(&cipher, packet, sizeof packet, last + i);
    return (int64_t)last;
}
