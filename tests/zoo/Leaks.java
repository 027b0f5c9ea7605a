import java.lang.ref.*;
import java.net.*;
import java.util.*;

/**
 * Holds objects in ways that are hard to explain. The argument is the length of a list.
 * Prints READY, and ends with its input.
 */
public class Leaks {
    static final class Link { Link next; }
    static final class Tail {}
    static final class Shared {}
    static final class Softly {}
    static final class Weakly {}
    static final class Phantom {}
    static final class Garbage {}

    /** Each loader has its own, and with it its own ballast. */
    public static final class Plugin { static final byte[] BALLAST = new byte[3 << 20]; }

    static final class First { static Object held; }
    static final class Second { static Object held; }

    static final ThreadLocal<Object> CONTEXT = new ThreadLocal<>();
    static final List<Reference<Object>> REFERENCES = new ArrayList<>();
    static final LinkedList<Object> QUEUE = new LinkedList<>();
    /** Larger than one segment of a heap dump, and not the same at any two places. */
    static final long[] NUMBERS = new long[70_000];
    static final Object[] SPARSE = new Object[70_000];
    static Link list;
    static volatile Object sink;

    /** Only one object of one of its classes keeps the loader. */
    static void leakLoader() throws Exception {
        URL[] path = {Leaks.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            CONTEXT.set(loader.loadClass("Leaks$Plugin").getConstructor().newInstance());
        }
    }

    static void fill(int length) {
        for (int i = 0; i < length; i++) {
            Link link = new Link();
            link.next = list;
            list = link;
        }
        for (int i = 0; i < 1000; i++) QUEUE.add(i == 400 ? new Tail() : null);
        for (int i = 0; i < NUMBERS.length; i++) NUMBERS[i] = i * 0x1_0000_0001L;
        for (int i = 0; i < SPARSE.length; i += 997) SPARSE[i] = new int[] {i};
    }

    static void refer() {
        REFERENCES.add(new SoftReference<>(new Softly()));
        REFERENCES.add(new WeakReference<>(new Weakly()));
        REFERENCES.add(new PhantomReference<>(new Phantom(), new ReferenceQueue<>()));
        sink = new Garbage();
        sink = null;
    }

    public static void main(String[] args) throws Exception {
        leakLoader();
        fill(Integer.parseInt(args[0]));
        Object shared = First.held = Second.held = new Shared();
        System.gc();
        refer();
        System.out.println("READY");
        System.in.read();
        sink = shared;
    }
}
