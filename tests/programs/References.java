import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.WeakHashMap;

/** Weak, soft and phantom references, and their queues. */
public class References {
    /** Fields, since either VM may drop a local that is not read again. */
    private static Object held;
    private static List<Object> ballast;

    private static final class Numbered extends WeakReference<Object> {
        final int[] number;

        Numbered(Object referent, ReferenceQueue<Object> queue, int number) {
            super(referent, queue);
            this.number = new int[] {number};
        }
    }

    private static void weak() {
        held = new int[] {7};
        WeakReference<Object> one = new WeakReference<>(held);
        WeakReference<Object> other = new WeakReference<>(held);
        WeakReference<Object> literal = new WeakReference<>("literal");
        System.gc();
        Show.flags(one.get() == held, other.get() == held, ((int[]) one.get())[0] == 7);
        held = null;
        System.gc();
        Show.flags(one.get() == null, other.get() == null, "literal".equals(literal.get()));

        Object[] circle = new Object[1];
        WeakReference<Object> inner = new WeakReference<>(circle);
        circle[0] = inner;
        circle = null;
        System.gc();
        Show.flags(inner.get() == null);
    }

    private static void soft() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new long[1000];
        SoftReference<Object> soft = new SoftReference<>(held, queue);
        WeakReference<Object> weak = new WeakReference<>(held);
        held = new Object();
        SoftReference<Object> strong = new SoftReference<>(held);
        System.gc();
        Show.flags(soft.get() != null, weak.get() != null);
        ballast = new ArrayList<>();
        try {
            while (true) {
                ballast.add(new byte[50_000]);
            }
        } catch (OutOfMemoryError full) {
            ballast = null;
        }
        Show.flags(soft.get() == null, weak.get() == null, strong.get() == held, await(queue) == soft);

        // Twice the larger of the two heaps.
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int count = 0; count < 640; count++) {
            cache.add(new SoftReference<>(new byte[100_000]));
        }
        Show.flags(cache.get(0).get() == null, cache.get(639).get() != null);
    }

    private static void phantom() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Object();
        PhantomReference<Object> phantom = new PhantomReference<>(held, queue);
        System.gc();
        Show.flags(phantom.get() == null, queue.poll() == null);
        held = null;
        System.gc();
        Show.flags(await(queue) == phantom, queue.poll() == null, phantom.enqueue());
    }

    private static void queues() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object[] referents = new Object[30];
        Numbered[] references = new Numbered[referents.length];
        held = new Object[] {referents, references};
        for (int index = 0; index < referents.length; index++) {
            referents[index] = new Object();
            references[index] = new Numbered(referents[index], queue, index);
        }
        // Neither one that is cleared by hand nor one that is itself garbage reaches the queue.
        references[0].clear();
        references[3] = null;
        for (int index = 0; index < referents.length; index += 3) {
            referents[index] = null;
            System.gc();
        }
        TreeSet<Integer> numbers = new TreeSet<>();
        for (int count = 0; count < 8; count++) {
            numbers.add(((Numbered) await(queue)).number[0]);
        }
        System.out.println(numbers);
        Show.flags(queue.poll() == null, references[1].get() == referents[1]);
        Show.flags(references[1].enqueue(), references[1].enqueue(), references[1].get() == null,
                queue.poll() == references[1]);
        referents[1] = null;
        System.gc();
        Show.flags(queue.poll() == null);
    }

    private static void map() {
        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> keys = new ArrayList<>();
        held = keys;
        for (int index = 0; index < 100; index++) {
            keys.add(new Object());
            map.put(keys.get(index), index);
        }
        keys.subList(5, 100).clear();
        System.gc();
        for (int turn = 0; turn < 1000 && map.size() > 5; turn++) {
            System.gc();
        }
        System.out.println(new TreeSet<>(map.values()));
        Show.values(map.size(), map.get(keys.get(4)));
    }

    /** A JVM fills queues from another thread. */
    private static Reference<?> await(ReferenceQueue<?> queue) {
        Reference<?> next = queue.poll();
        for (int turn = 0; turn < 1000 && next == null; turn++) {
            System.gc();
            next = queue.poll();
        }
        return next;
    }

    public static void main(String[] args) {
        weak();
        soft();
        phantom();
        queues();
        map();
    }
}
