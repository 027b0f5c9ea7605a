package hotcore;

import java.util.concurrent.TimeUnit;
import jdk.internal.misc.Unsafe;

/** The one thread. */
final class ThreadSubstitutions {
    private static final String THREAD = "java.lang.Thread";
    private static final String GROUP = "java.lang.ThreadGroup";
    private static final String LOCAL = "java.lang.ThreadLocal";
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";
    private static final String PIPELINE = "java.util.stream.AbstractPipeline";
    /** The bits of a thread that is alive and runnable. */
    private static final int RUNNABLE = 5;

    private static final class Only {
        static final Thread THREAD = (Thread) Machine.newInstance(Thread.class);
        static boolean isInterrupted;
        static boolean hasPermit;

        static {
            ThreadGroup group = (ThreadGroup) Machine.newInstance(ThreadGroup.class);
            name(group, "main");
            maxPriority(group, Thread.MAX_PRIORITY);
            threads(group, new Thread[] {THREAD});
            nthreads(group, 1);
            name(THREAD, "main");
            group(THREAD, group);
            priority(THREAD, Thread.NORM_PRIORITY);
            tid(THREAD, 1);
            threadStatus(THREAD, RUNNABLE);
        }
    }

    private ThreadSubstitutions() {}

    @Alias(GROUP) private static native void name(ThreadGroup self, String name);
    @Alias(GROUP) private static native void maxPriority(ThreadGroup self, int priority);
    @Alias(GROUP) private static native void threads(ThreadGroup self, Thread[] threads);
    @Alias(GROUP) private static native void nthreads(ThreadGroup self, int count);
    @Alias(THREAD) private static native void name(Thread self, String name);
    @Alias(THREAD) private static native void group(Thread self, ThreadGroup group);
    @Alias(THREAD) private static native void priority(Thread self, int priority);
    @Alias(THREAD) private static native void tid(Thread self, long id);
    @Alias(THREAD) private static native void threadStatus(Thread self, int status);
    @Alias(THREAD) private static native void dispatchUncaughtException(Thread self, Throwable exception);
    @Alias(LOCAL) private static native Object initialValue(ThreadLocal<?> self);

    /** The machine calls this with an exception that nothing has caught. */
    static void report(Throwable exception) {
        dispatchUncaughtException(currentThread(), exception);
    }

    @Substitute(THREAD)
    static Thread currentThread() {
        return Only.THREAD;
    }

    @Substitute(THREAD)
    static boolean isAlive(Thread self) {
        return true;
    }

    @Substitute(value = THREAD, method = "yield")
    static void giveWay() {
        // There is nobody to give way to.
    }

    @Substitute(THREAD)
    static void setNativeName(Thread self, String name) {
        // Only Java knows of the thread.
    }

    @Substitute(THREAD)
    static void setPriority0(Thread self, int priority) {
        // The same.
    }

    @Substitute(THREAD)
    static void interrupt(Thread self) {
        Only.isInterrupted = true;
    }

    @Substitute(THREAD)
    static boolean isInterrupted(Thread self, boolean clears) {
        boolean was = Only.isInterrupted;
        Only.isInterrupted &= !clears;
        return was;
    }

    @Substitute(THREAD)
    static StackTraceElement[] getStackTrace(Thread self) {
        StackTraceElement[] callers = new Exception().getStackTrace();
        StackTraceElement[] all = new StackTraceElement[callers.length + 1];
        // Programs find their caller by counting from this frame.
        all[0] = new StackTraceElement(null, "java.base", null, THREAD, "getStackTrace", "Thread.java", -1);
        System.arraycopy(callers, 0, all, 1, callers.length);
        return all;
    }

    @Substitute(THREAD)
    static void sleep(long milliseconds) throws InterruptedException {
        if (milliseconds < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        } else if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        Machine.sleep(Math.min(milliseconds, Long.MAX_VALUE / 1_000_000) * 1_000_000);
    }

    @Substitute(UNSAFE)
    static void unpark(Unsafe self, Object thread) {
        Only.hasPermit = true;
    }

    @Substitute(UNSAFE)
    static void park(Unsafe self, boolean isDeadline, long time) {
        if (Only.hasPermit || Only.isInterrupted) {
            Only.hasPermit = false;
        } else if (time == 0 && !isDeadline) {
            throw new Error("the only thread waits for another");
        } else {
            long wait = isDeadline ? TimeUnit.MILLISECONDS.toNanos(time - System.currentTimeMillis()) : time;
            Machine.sleep(Math.max(0, wait));
        }
    }

    /** A parallel stream need not use other threads. */
    @Substitute(value = PIPELINE, within = PIPELINE)
    static boolean isParallel(Object self) {
        return false;
    }

    @Substitute("java.util.concurrent.ForkJoinPool")
    static int getCommonPoolParallelism() {
        return 1;
    }

    /** These classes keep scratch space for each thread. To make it anew is as good, and a smaller image. */
    @Substitute(value = LOCAL,
            within = {"java.lang.StringCoding", "java.math.BigDecimal", "jdk.internal.math.FloatingDecimal"})
    static Object get(ThreadLocal<?> self) {
        return initialValue(self);
    }

    @Substitute("java.lang.StringCoding")
    static void set(ThreadLocal<?> cache, Object coder) {
        // The same.
    }
}
