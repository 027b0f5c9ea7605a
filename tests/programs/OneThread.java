import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Atomics, locks, concurrent collections and the current thread. */
public class OneThread {
    /** These two are filled during the build. */
    private static final AtomicInteger IDS = new AtomicInteger(5);
    private static final Map<String, Integer> KNOWN = new ConcurrentHashMap<>(Map.of("a", 1, "b", 2));
    private static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[] {7});

    private static void atomics() {
        AtomicLong wide = new AtomicLong(1L << 40);
        AtomicBoolean flag = new AtomicBoolean();
        AtomicReference<String> text = new AtomicReference<>("a");
        Show.values(IDS.incrementAndGet(), IDS.getAndSet(9), IDS.accumulateAndGet(4, Math::max), wide.addAndGet(-1));
        Show.flags(flag.compareAndSet(true, false), flag.compareAndSet(false, true), flag.getAndSet(false),
                text.compareAndSet(new String("a"), "b"), text.compareAndSet("a", "c"),
                new AtomicStampedReference<>("a", 1).compareAndSet("a", "b", 1, 2));
        AtomicIntegerArray ints = new AtomicIntegerArray(3);
        AtomicLongArray longs = new AtomicLongArray(2);
        AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(2);
        LongAdder sum = new LongAdder();
        sum.add(ints.addAndGet(2, -5) + longs.decrementAndGet(1));
        texts.updateAndGet(1, old -> old + text.updateAndGet(it -> it + "d"));
        System.out.println(ints + " " + longs + " " + texts + " " + sum);
        try {
            ints.get(3);
        } catch (ArrayIndexOutOfBoundsException outside) {
            System.out.println(outside.getMessage());
        }
    }

    private static void collections() throws Exception {
        Map<Integer, Integer> skipping = new ConcurrentSkipListMap<>();
        for (int number : Opaque.numbers(120)) {
            KNOWN.merge("k" + number % 20, 1, Integer::sum);
            skipping.put(number % 5, number);
        }
        System.out.println(KNOWN + " " + skipping + " " + new TreeMap<>(KNOWN).size());
        ConcurrentLinkedDeque<Integer> deque = new ConcurrentLinkedDeque<>(skipping.keySet());
        ArrayBlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        System.out.println(queue.offer(deque.pollLast()) + " " + queue.offer(0, 1, TimeUnit.MILLISECONDS) + " "
                + queue.take() + new CopyOnWriteArrayList<>(deque).subList(1, 3));
        FutureTask<String> task = new FutureTask<>(() -> "ran");
        task.run();
        System.out.println(CompletableFuture.completedFuture(task.get()).thenApply(String::length).join());
    }

    private static void thread() throws InterruptedException {
        Thread only = Thread.currentThread();
        LOCAL.get()[0]++;
        System.out.println(only + " " + only.getState() + " " + only.isDaemon() + " " + LOCAL.get()[0]);
        LOCAL.remove();
        ReentrantLock lock = new ReentrantLock();
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        lock.lock();
        shared.readLock().lock();
        Show.flags(lock.tryLock(), lock.getHoldCount() == 2, shared.writeLock().tryLock(), LOCAL.get()[0] == 7,
                new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS), ThreadLocalRandom.current().nextInt(3) < 3);
        only.interrupt();
        try {
            Thread.sleep(60_000);
        } catch (InterruptedException interrupted) {
            System.out.println(interrupted.getMessage() + " " + only.isInterrupted());
        }
    }

    public static void main(String[] args) throws Exception {
        atomics();
        collections();
        thread();
    }
}
