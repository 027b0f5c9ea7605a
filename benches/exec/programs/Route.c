/* The peer of Route.java. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WIDTH = 40, HEIGHT = 30, CELLS = WIDTH * HEIGHT, MOVES = 4, UNSEEN = 0xff };

static const int moves[MOVES] = {1, WIDTH, -1, -WIDTH};

struct planner {
    bool blocked[CELLS];
    uint8_t arrived_by[CELLS];
    uint16_t queue[CELLS];
};

static int cost(const struct planner *p, size_t start, size_t goal)
{
    int cost = 0;
    uint8_t heading = p->arrived_by[goal];
    for (size_t cell = goal; cell != start; cell -= moves[heading]) {
        cost += p->arrived_by[cell] == heading ? 1 : 3;
        heading = p->arrived_by[cell];
    }
    return cost;
}

static int plan(struct planner *p, size_t start, size_t goal)
{
    __builtin_memset(p->arrived_by, UNSEEN, sizeof p->arrived_by);
    size_t head = 0, tail = 0;
    p->arrived_by[start] = 0;
    p->queue[tail++] = start;
    while (head < tail) {
        size_t cell = p->queue[head++];
        if (cell == goal)
            return cost(p, start, goal);
        for (size_t move = 0; move < MOVES; move++) {
            size_t next = cell + moves[move];
            if (!p->blocked[next] && p->arrived_by[next] == UNSEEN) {
                p->arrived_by[next] = move;
                p->queue[tail++] = next;
            }
        }
    }
    return -1;
}

int64_t run(int trips)
{
    static struct planner planner;
    uint32_t seed = 25, hash = 0;
    size_t start = WIDTH + 1;
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            seed = seed * 1664525 + 1013904223;
            bool is_wall = x == 0 || x == WIDTH - 1 || y == 0 || y == HEIGHT - 1;
            planner.blocked[y * WIDTH + x] = is_wall || seed >> 24 < 56;
        }
    }
    for (int trip = 0; trip < trips; trip++) {
        size_t goal;
        do {
            seed = seed * 1664525 + 1013904223;
            goal = (seed >> 16) % CELLS;
        } while (planner.blocked[goal]);
        hash = hash * 31 + plan(&planner, start, goal);
        start = goal;
    }
    return (int32_t)hash;
}
