/** Runs periodic tasks a tick at a time, the one with the earliest deadline first. */
public final class Scheduler {
    private static final int TASKS = 16;

    private static final class Task {
        final int id, period, cost;
        /** The tick of its release while it waits, and of its deadline while it is ready. */
        int due;
        int remaining;
        Task next;

        Task(int id, int period, int cost) {
            this.id = id;
            this.period = period;
            this.cost = cost;
        }

        void release() {
            remaining = cost;
            due += period;
        }
    }

    /** Tasks in the order in which they are due. */
    private static final class Queue {
        Task first;

        void add(Task task) {
            Task before = null, after = first;
            while (after != null && after.due <= task.due) {
                before = after;
                after = after.next;
            }
            task.next = after;
            if (before == null) {
                first = task;
            } else {
                before.next = task;
            }
        }

        Task take() {
            Task task = first;
            first = task.next;
            return task;
        }
    }

    private final Queue waiting = new Queue(), ready = new Queue();
    private int now, missed;

    /** Returns the task that ran, or null. */
    private Task tick() {
        while (waiting.first != null && waiting.first.due <= now) {
            Task task = waiting.take();
            task.release();
            ready.add(task);
        }
        now++;
        Task running = ready.first;
        if (running != null && --running.remaining == 0) {
            if (now > running.due) {
                missed++;
            }
            waiting.add(ready.take());
        }
        return running;
    }

    /** The missed deadlines, and a hash of what ran in so many ticks. */
    public static long run(int ticks) {
        Scheduler scheduler = new Scheduler();
        int seed = 24, hash = 0;
        for (int id = 1; id <= TASKS; id++) {
            seed = seed * 1664525 + 1013904223;
            int period = 12 + (seed >>> 26);
            scheduler.waiting.add(new Task(id, period, 1 + period / 24));
        }
        for (int i = 0; i < ticks; i++) {
            Task ran = scheduler.tick();
            hash = hash * 31 + (ran == null ? 0 : ran.id);
        }
        return (long) scheduler.missed << 32 | hash & 0xffffffffL;
    }
}
