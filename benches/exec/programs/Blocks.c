/* The peer of Blocks.java. */

#include <stddef.h>
#include <stdint.h>

enum { SENSORS = 8, DEPTH = 12, ARENA_BYTES = 1 << 18 };

/* The first member of every sort of block. */
struct block {
    int32_t (*output)(struct block *);
};

struct sensor {
    struct block block;
    int32_t reading;
};

struct gain {
    struct block block, *input;
    int32_t factor;
};

struct limit {
    struct block block, *input;
    int32_t bound;
};

struct lag {
    struct block block, *input;
    int32_t state;
};

struct sum {
    struct block block, *left, *right;
};

static int32_t output(struct block *block)
{
    return block->output(block);
}

static int32_t sensor_output(struct block *block)
{
    return ((struct sensor *)block)->reading;
}

static int32_t gain_output(struct block *block)
{
    struct gain *gain = (struct gain *)block;
    return output(gain->input) * gain->factor >> 8;
}

static int32_t limit_output(struct block *block)
{
    struct limit *limit = (struct limit *)block;
    int32_t value = output(limit->input);
    return value > limit->bound ? limit->bound : value < -limit->bound ? -limit->bound : value;
}

static int32_t lag_output(struct block *block)
{
    struct lag *lag = (struct lag *)block;
    int32_t target = output(lag->input);
    lag->state += (target - lag->state) >> 2;
    return lag->state;
}

static int32_t sum_output(struct block *block)
{
    struct sum *sum = (struct sum *)block;
    return output(sum->left) + output(sum->right);
}

struct plant {
    struct sensor sensors[SENSORS];
    uint32_t seed;
    size_t used;
};

/* Blocks live as long as their plant, so they come from an arena. */
static void *allocate(struct plant *plant, size_t size)
{
    static _Alignas(struct block) char arena[ARENA_BYTES];
    if (size > ARENA_BYTES - plant->used)
        __builtin_trap();
    plant->used += size;
    return arena + plant->used - size;
}

static uint32_t next_random(struct plant *plant)
{
    plant->seed = plant->seed * 1664525 + 1013904223;
    return plant->seed >> 16;
}

static struct block *wire(struct plant *plant, int depth)
{
    uint32_t choice = next_random(plant);
    if (depth == 0)
        return &plant->sensors[choice % SENSORS].block;
    struct block *input = wire(plant, depth - 1);
    switch (choice % 5) {
    case 0: {
        struct gain *gain = allocate(plant, sizeof *gain);
        *gain = (struct gain){{gain_output}, input, choice >> 8};
        return &gain->block;
    }
    case 1: {
        struct limit *limit = allocate(plant, sizeof *limit);
        *limit = (struct limit){{limit_output}, input, choice >> 3};
        return &limit->block;
    }
    case 2: {
        struct lag *lag = allocate(plant, sizeof *lag);
        *lag = (struct lag){{lag_output}, input, 0};
        return &lag->block;
    }
    default: {
        struct sum *sum = allocate(plant, sizeof *sum);
        *sum = (struct sum){{sum_output}, input, wire(plant, depth - 1)};
        return &sum->block;
    }
    }
}

int64_t run(int ticks)
{
    struct plant plant = {.seed = 10};
    for (size_t i = 0; i < SENSORS; i++)
        plant.sensors[i].block.output = sensor_output;
    struct block *law = wire(&plant, DEPTH);
    uint32_t hash = 0;
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < SENSORS; i++)
            plant.sensors[i].reading = (int32_t)(next_random(&plant) >> 4) - 2048;
        hash = hash * 31 + output(law);
    }
    return (int32_t)hash;
}
