import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Three scenes, with READY after each of the first two and a line of input before the next:
 * virtual threads, whose own stack traces it prints; a thread that runs without rest; and a crash.
 */
public class Restless {
    static final class Cargo { final long[][] crates = new long[777][1]; }
    static final class Hold {}
    static final class Pin { static { while (isSpinning) LockSupport.park(); } static void touch() {} }
    static final class OtherPin { static { while (isSpinning) LockSupport.park(); } static void touch() {} }
    interface Step { long take(long x); }

    static final List<Thread> VIRTUAL = new ArrayList<>();
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final Object HELD = new Hold();
    static final Step[] STEPS = {Restless::copy, Restless::clock, Restless::inner, Restless::foreign};
    static final Runnable[] ACTIONS = {() -> OtherPin.touch(), () -> {}, () -> {}};
    static final byte[] FROM = new byte[4096], TO = new byte[4096];
    static volatile Object sink;
    static volatile long sum;
    static volatile boolean isSpinning = true;

    static native void crash();

    static long descend(int depth, Stuck.Body bottom) throws Exception {
        if (depth > 0) return descend(depth - 1, bottom) + depth;
        bottom.run();
        return 0;
    }

    static void rest(boolean pins) throws Exception {
        descend(300, () -> { for (int i = 0; i < 50; i++) Thread.yield(); ACTIONS[pins ? 0 : 1 + (int) (System.nanoTime() >> 10 & 1)].run(); });
    }

    static void carry() throws Exception { Cargo cargo = new Cargo(); NEVER.await(); sink = cargo; }
    static void both(Object first, Object second, CountDownLatch met) throws Exception {
        synchronized (first) { met.countDown(); met.await(); synchronized (second) { sink = second; } }
    }
    static void both(ReentrantLock first, ReentrantLock second, CountDownLatch met) throws Exception { first.lock(); met.countDown(); met.await(); second.lock(); }

    static Thread virtual(String name, Thread.State settled, Stuck.Body body) throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Thread thread = (Thread) start.invoke(null, (Runnable) () -> { try { body.run(); } catch (Exception e) { throw new AssertionError(e); } });
        thread.setName(name);
        VIRTUAL.add(thread);
        if (settled != null) Stuck.settle(settled, thread);
        return thread;
    }

    static void startVirtualThreads() throws Exception {
        Object a = new Object(), b = new Object(), bell = new Object();
        ReentrantLock x = new ReentrantLock(), y = new ReentrantLock();
        CountDownLatch monitors = new CountDownLatch(2), locks = new CountDownLatch(2);
        Semaphore done = new Semaphore(0);
        virtual("cargo", Thread.State.WAITING, Restless::carry);
        virtual("sleeper", Thread.State.TIMED_WAITING, () -> descend(9, () -> Thread.sleep(1_000_000_000L)));
        Thread[] blocked = {virtual("monitor-a", null, () -> both(a, b, monitors)), virtual("monitor-b", null, () -> both(b, a, monitors))};
        Stuck.settle(Thread.State.BLOCKED, blocked);
        // What is parked from here on is in chunks that no collection has seen.
        System.gc();
        virtual("waiter", Thread.State.WAITING, () -> { synchronized (bell) { bell.wait(); } });
        virtual("lock-a", null, () -> both(x, y, locks));
        virtual("lock-b", null, () -> both(y, x, locks));
        while (!x.hasQueuedThreads() || !y.hasQueuedThreads()) Thread.sleep(50);
        Thread compiled = virtual("compiled", null, () -> {
            for (int i = 0; i < 3000; i++) descend(20, Thread::yield);
            done.release();
            descend(20, LockSupport::park);
        });
        done.acquire();
        Stuck.settle(Thread.State.WAITING, compiled);
        // It is mounted again with only its innermost frames, and a class's initialiser then pins it.
        virtual("mounted", null, () -> descend(300, () -> { Thread.sleep(10); done.release(); Pin.touch(); }));
        done.acquire();
        Stuck.settle(Thread.State.WAITING, VIRTUAL.get(VIRTUAL.size() - 1));
        // The same with compiled frames alone, which are thawed in another way.
        for (int i = 0; i < 400; i++) { virtual("", null, () -> rest(false)).join(); VIRTUAL.remove(VIRTUAL.size() - 1); }
        virtual("thawed", Thread.State.WAITING, () -> rest(true));
        for (Thread thread : VIRTUAL) {
            System.out.print(thread.getName() + "\t" + thread.getState());
            for (StackTraceElement at : thread.getStackTrace()) System.out.print("\t" + at.getClassName() + "." + at.getMethodName() + ":" + Math.max(at.getLineNumber(), 0));
            System.out.println();
        }
    }

    static long copy(long x) { System.arraycopy(FROM, 0, TO, 0, 100 + (int) (x & 63)); return x + TO[7]; }
    static long clock(long x) { return x + (System.nanoTime() & 1); }
    static long inner(long x) { return x * 31 + (x >>> 7); }
    static long foreign(long x) { return x + (Thread.holdsLock(HELD) ? 1 : 0); }
    static long middle(long x) { for (Step step : STEPS) x += step.take(x); return x; }
    static long outer(long x) { return middle(x + 1) ^ x; }
    static void spin() { Cargo cargo = new Cargo(); while (isSpinning) sum = outer(sum); sink = cargo; }

    public static void main(String[] args) throws Exception {
        if (Integer.parseInt(args[0]) >= 21) startVirtualThreads();
        System.out.println("READY");
        System.in.read();

        Stuck.tag = "0";
        Stuck.start("spinner", () -> { synchronized (HELD) { descend(5, Restless::spin); } });
        while (sum == 0) Thread.sleep(1);
        Thread.sleep(Integer.parseInt(args[1]));
        System.out.println("READY");
        if (System.in.read() < 0) return;

        System.load(args[2]);
        descend(2, Restless::crash);
    }
}
