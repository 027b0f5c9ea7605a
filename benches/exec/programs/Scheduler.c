/* The peer of Scheduler.java. */

#include <stddef.h>
#include <stdint.h>

enum { TASKS = 16 };

struct task {
    uint32_t id, period, cost, due, remaining;
    struct task *next;
};

struct queue {
    struct task *first;
};

struct scheduler {
    struct queue waiting, ready;
    uint32_t now, missed;
};

static void release(struct task *task)
{
    task->remaining = task->cost;
    task->due += task->period;
}

static void add(struct queue *queue, struct task *task)
{
    struct task **link = &queue->first;
    while (*link && (*link)->due <= task->due)
        link = &(*link)->next;
    task->next = *link;
    *link = task;
}

static struct task *take(struct queue *queue)
{
    struct task *task = queue->first;
    queue->first = task->next;
    return task;
}

static struct task *tick(struct scheduler *s)
{
    while (s->waiting.first && s->waiting.first->due <= s->now) {
        struct task *task = take(&s->waiting);
        release(task);
        add(&s->ready, task);
    }
    s->now++;
    struct task *running = s->ready.first;
    if (running && --running->remaining == 0) {
        if (s->now > running->due)
            s->missed++;
        add(&s->waiting, take(&s->ready));
    }
    return running;
}

int64_t run(int ticks)
{
    static struct task tasks[TASKS];
    struct scheduler scheduler = {0};
    uint32_t seed = 24, hash = 0;
    for (uint32_t id = 1; id <= TASKS; id++) {
        seed = seed * 1664525 + 1013904223;
        uint32_t period = 12 + (seed >> 26);
        tasks[id - 1] = (struct task){.id = id, .period = period, .cost = 1 + period / 24};
        add(&scheduler.waiting, &tasks[id - 1]);
    }
    for (int i = 0; i < ticks; i++) {
        const struct task *ran = tick(&scheduler);
        hash = hash * 31 + (ran ? ran->id : 0);
    }
    return (int64_t)scheduler.missed << 32 | hash;
}
