import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Adds threads with the rarer sorts of frame and lock, and then runs {@link Stuck}. */
public class Tangled {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static volatile boolean isClosed;

    static class Shape { int sides() { return 3; } }
    static final class Later extends Shape { @Override int sides() { return 4; } }
    static final class Private { int count; }
    static final class Slow { static { block(); } static void touch() {} }

    /** Its fields hide those of Thread. */
    static final class Impostor extends Thread {
        final String name = "not its name";
        final long tid = -1;
        Impostor() { super("impostor"); setDaemon(true); setPriority(3); }
        @Override public void run() { block(); }
    }

    static void block() { try { NEVER.await(); } catch (InterruptedException e) { throw new AssertionError(e); } }
    static void blockOnceClosed() { Thread.yield(); while (isClosed) java.util.concurrent.locks.LockSupport.park(); }
    static synchronized void inClass(int depth) { if (depth == 0) block(); else inClass(depth - 1); }
    public static void reflected() { block(); }

    /** The compiler removes both the object and its lock. */
    static int dissolved() { Private it = new Private(); synchronized (it) { it.count++; pause.run(); return it.count; } }
    /** Loading a second sort of shape deoptimises this frame while it waits. */
    static int deoptimised(Shape shape) { pause.run(); return shape.sides(); }
    static volatile Runnable pause = () -> {};

    static Thread warm(String name, Runnable hot) {
        return Stuck.start(name, () -> { for (int i = 0; i < 20_000; i++) hot.run(); Stuck.WARM.release(); while (true) { hot.run(); Thread.sleep(1); } });
    }

    public static void main(String[] args) throws Throwable {
        Stuck.tag = "rare";
        Object bell = new Object(), outer = new Object();
        ReentrantReadWriteLock shelf = new ReentrantReadWriteLock();
        Thread impostor = new Impostor();
        impostor.start();
        Thread notified = Stuck.start("notified", () -> { synchronized (bell) { bell.wait(); } });
        Stuck.settle(Thread.State.WAITING, impostor, notified,
            Stuck.start("class", () -> inClass(3)),
            Stuck.start("nested", () -> { synchronized (outer) { synchronized (shelf) { synchronized (outer) { block(); } } } }),
            Stuck.start("writer", () -> { shelf.writeLock().lock(); block(); }),
            Stuck.start("initialiser", Slow::touch),
            Stuck.start("reflection", () -> Tangled.class.getMethod("reflected").invoke(null)),
            Stuck.start("handle", () -> {
                try { MethodHandles.lookup().findStatic(Tangled.class, "reflected", MethodType.methodType(void.class)).invoke(); } catch (Throwable e) { throw new AssertionError(e); }
            }));
        Stuck.settle(Thread.State.WAITING, Stuck.start("notifier", () -> { synchronized (bell) { bell.notify(); block(); } }));
        Stuck.settle(Thread.State.BLOCKED, notified, Stuck.start("second", () -> inClass(0)));

        if (!System.getProperty("java.vm.info").contains("interpreted")) {
            // Three receivers keep the call from being inlined, and its branches from being pruned.
            Runnable[] idle = {() -> {}, () -> {}, () -> {}};
            Thread[] hot = {warm("dissolved", () -> { pause = idle[++turn % 3]; dissolved(); }), null};
            Stuck.WARM.acquire();
            hot[1] = warm("deoptimised", () -> deoptimised(new Shape()));
            Stuck.WARM.acquire();
            isClosed = true;
            java.util.Arrays.fill(idle, (Runnable) Tangled::blockOnceClosed);
            Stuck.settle(Thread.State.WAITING, hot);
            Class.forName("Tangled$Later").getDeclaredConstructor().newInstance();
        }
        Stuck.main(args);
    }

    static int turn;
}
