/* The peer of Biquad.java. */

#include <stddef.h>
#include <stdint.h>

enum { SAMPLES = 1024, SECTIONS = 4 };

static const float CUT_OFF = 0.25f;
static const float DAMPING[SECTIONS] = {1.9616f, 1.6629f, 1.1111f, 0.3902f};

struct section {
    float b0, b1, b2, a1, a2, z1, z2;
};

static struct section low_pass(float k, float damping)
{
    float scale = 1 / (1 + k * damping + k * k), b0 = k * k * scale;
    return (struct section){
        .b0 = b0,
        .b1 = 2 * b0,
        .b2 = b0,
        .a1 = 2 * (k * k - 1) * scale,
        .a2 = (1 - k * damping + k * k) * scale,
    };
}

static float step(struct section *s, float x)
{
    float y = s->b0 * x + s->z1;
    s->z1 = s->b1 * x - s->a1 * y + s->z2;
    s->z2 = s->b2 * x - s->a2 * y;
    return y;
}

static void process(struct section *sections, size_t count, const float *input, float *output,
                    size_t length)
{
    for (size_t i = 0; i < length; i++) {
        float sample = input[i];
        for (struct section *s = sections; s < sections + count; s++)
            sample = step(s, sample);
        output[i] = sample;
    }
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

int64_t run(int blocks)
{
    static float input[SAMPLES], output[SAMPLES];
    uint32_t seed = 4;
    for (size_t i = 0; i < SAMPLES; i++) {
        seed = seed * 1664525 + 1013904223;
        input[i] = ((int32_t)seed >> 16) / 32768.0f;
    }
    struct section sections[SECTIONS];
    for (size_t i = 0; i < SECTIONS; i++)
        sections[i] = low_pass(CUT_OFF, DAMPING[i]);
    float energy = 0, peak = 0;
    for (int block = 0; block < blocks; block++) {
        process(sections, SECTIONS, input, output, SAMPLES);
        for (size_t i = 0; i < SAMPLES; i++) {
            energy += output[i] * output[i];
            if (__builtin_fabsf(output[i]) > peak)
                peak = __builtin_fabsf(output[i]);
        }
    }
    return (int64_t)bits_of(energy) << 32 | bits_of(peak);
}
