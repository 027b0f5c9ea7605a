package hotcore;

import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool.ManagedBlocker;

/** The parts of {@code java.util.concurrent} that name a pool or use reflection, though one thread can do their job. */
final class ConcurrentSubstitutions {
    private static final String COPYING_LIST = "java.util.concurrent.CopyOnWriteArrayList";

    private ConcurrentSubstitutions() {}

    @Alias(COPYING_LIST) private static native void lock(CopyOnWriteArrayList<?> self, Object lock);

    @Substitute(COPYING_LIST)
    static void resetLock(CopyOnWriteArrayList<?> self) {
        lock(self, new Object());
    }

    /** No executor can be the common pool. */
    @Substitute("java.util.concurrent.CompletableFuture")
    static Executor screenExecutor(Executor executor) {
        return Objects.requireNonNull(executor);
    }

    @Substitute("java.util.concurrent.ForkJoinPool")
    static void managedBlock(ManagedBlocker blocker) throws InterruptedException {
        boolean isOver = false;
        while (!isOver) {
            isOver = blocker.isReleasable() || blocker.block();
        }
    }

    /** A bulk operation is never split into tasks. */
    @Substitute("java.util.concurrent.ConcurrentHashMap")
    static int batchFor(ConcurrentHashMap<?, ?> self, long threshold) {
        return 0;
    }
}
