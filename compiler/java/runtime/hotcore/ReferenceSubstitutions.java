package hotcore;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;

/** References and their queues. With no thread to move cleared ones to their queues, asking a queue does that. */
final class ReferenceSubstitutions {
    private static final String REFERENCE = "java.lang.ref.Reference";
    private static final String QUEUE = "java.lang.ref.ReferenceQueue";

    private ReferenceSubstitutions() {}

    @Alias(REFERENCE) private static native ReferenceQueue<?> queue(Reference<?> self);
    @Alias(REFERENCE) private static native void discovered(Reference<?> self, Reference<?> next);
    @Alias(value = REFERENCE, member = "<init>")
    private static native void original(Reference<?> self, Object referent, ReferenceQueue<?> queue);
    @Alias(QUEUE) private static native boolean enqueue(ReferenceQueue<?> self, Reference<?> reference);
    @Alias(QUEUE) private static native Reference<?> reallyPoll(ReferenceQueue<?> self);
    @Alias(value = QUEUE, member = "ENQUEUED") private static native ReferenceQueue<?> enqueued();

    @Substitute(value = REFERENCE, method = "<clinit>")
    static void initialise() {
        // It would start that thread.
    }

    @Substitute(value = REFERENCE, method = "<init>")
    static void construct(Reference<?> self, Object referent, ReferenceQueue<?> queue) {
        original(self, referent, queue);
        // This asks the collector to hand the reference over once it is cleared.
        discovered(self, queue == null ? null : self);
    }

    @Substitute(REFERENCE)
    static boolean isEnqueued(Reference<?> self) {
        enqueueCleared();
        return queue(self) == enqueued();
    }

    /** A call of a native keeps its argument alive. */
    @Substitute(REFERENCE)
    static void reachabilityFence(Object object) {
        System.identityHashCode(object);
    }

    @Substitute(QUEUE)
    static Reference<?> poll(ReferenceQueue<?> self) {
        enqueueCleared();
        return reallyPoll(self);
    }

    /** Only a collection can add to the queue while this waits. */
    @Substitute(QUEUE)
    static Reference<?> remove(ReferenceQueue<?> self, long milliseconds) throws InterruptedException {
        if (milliseconds < 0) {
            throw new IllegalArgumentException("Negative timeout value");
        }
        Reference<?> first = poll(self);
        if (first == null) {
            System.gc();
            first = poll(self);
        }
        if (first == null) {
            Thread.sleep(milliseconds);
            if (milliseconds == 0) {
                throw new Error("the only thread waits for a reference that nothing can clear");
            }
        }
        return first;
    }

    private static void enqueueCleared() {
        for (Reference<?> cleared = Machine.takeCleared(); cleared != null; cleared = Machine.takeCleared()) {
            enqueue(queue(cleared), cleared);
        }
    }
}
