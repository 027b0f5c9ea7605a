import java.lang.management.*;
import java.util.concurrent.Semaphore;

/**
 * Has ZGC move its objects, and then leaves the references to them alone, so that they stay stale. It
 * needs a ZGC that starts no cycle of its own accord, and ends with its input.
 *
 * There are three rings of links, made at three times. Each link's successor has the next number. A
 * thread sleeps beneath frames that each hold a link, just after a long of MARKER plus that link's number.
 */
public class Moved {
    static final int LINKS = 5000, FRAMES = 100;
    static final long MARKER = 0x4d4f5645_00000000L;

    static final class Link {
        final int number;
        Link next;
        Link(int number) { this.number = number; }
    }
    static final class Cargo {}

    static final Semaphore asleep = new Semaphore(0), awake = new Semaphore(0);
    static final GarbageCollectorMXBean[] collectors =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(it -> it.getName().endsWith("Cycles")).toArray(GarbageCollectorMXBean[]::new);
    static Link oldRing, youngRing;
    static Object garbage;
    static Thread holder;
    static Cargo[][] arrays = new Cargo[5][];

    /** The links lie among arrays that stay alive until `garbage` is cleared. */
    static Link ring(int from, int paddingBytes) {
        Object[] padding = new Object[LINKS];
        Link first = new Link(from), last = first;
        for (int i = 1; i < LINKS; i++) {
            last = last.next = new Link(from + i);
            padding[i] = new byte[paddingBytes];
        }
        last.next = first;
        garbage = padding;
        return first;
    }

    static void hold(long marker, Link link, int frames) {
        if (frames > 0) {
            hold(marker + 1, link.next, frames - 1);
            return;
        }
        asleep.release();
        awake.acquireUninterruptibly();
        // Waking mends only the topmost frames. Those above them get objects that have never moved.
        if (link.number < 2 * LINKS) hold(MARKER + 2 * LINKS, ring(2 * LINKS, 0), FRAMES);
    }

    static void startHolder(Link first) throws InterruptedException {
        holder = new Thread(() -> hold(MARKER + first.number, first, FRAMES));
        holder.setDaemon(true);
        holder.start();
        asleep.acquire();
    }

    static long cycles() {
        long sum = 0;
        for (GarbageCollectorMXBean collector : collectors) sum += collector.getCollectionCount();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        oldRing = ring(0, 1000);
        // Each marking mends the frames, so they hold the ring that moves last.
        boolean hasGenerations = collectors.length > 1;
        if (!hasGenerations) startHolder(oldRing);
        System.gc();
        garbage = null;
        System.gc();
        youngRing = ring(LINKS, hasGenerations ? 1000 : 0);
        // A full heap has its young generation collected, which does not mend the old ring.
        if (hasGenerations) {
            startHolder(youngRing);
            for (long before = cycles(); cycles() == before; ) garbage = new byte[200_000];
        }
        // These are too large for a small page, and the last for a medium one.
        for (int i = 0; i < arrays.length; i++) arrays[i] = new Cargo[i < 4 ? 33_001 + i : 200_000];
        awake.release();
        asleep.acquire();
        while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println("READY");
        System.in.read();
    }
}
