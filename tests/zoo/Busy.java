import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Supplier;

/**
 * Allocates, collects and unloads classes without rest, and knows what is in its heap. It ends with
 * its input.
 *
 * Threads take turns at making garbage of class Even and of class Odd, with a collection between, so
 * the two are never in the heap together. Among it they make tokens of the same size, which never
 * die. The first argument is a ledger of big-endian ints: how many tokens each thread has begun, and
 * how many finished. The second is how many steps a thread idles between objects.
 *
 * At each turn three classes are loaded, named Busy$Plugin and a number. They get 300 objects, one
 * and none. Only the last nine are kept, so later ones take the addresses of those unloaded.
 */
public class Busy extends Thread {
    static final int THREADS = 3, KEPT_PLUGINS = 9;
    static final int[] PLUGIN_OBJECTS = {300, 1, 0};

    static final class Even { long a; }
    static final class Odd { long a; }
    static final class Token {
        final Token next;
        long a;
        Token(Token next) { this.next = next; }
    }
    public static final class Plugin00000 implements Supplier<Object> {
        long a;
        @Override public Object get() { return new Plugin00000(); }
    }
    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final Deque<Object> plugins = new ArrayDeque<>();
    static final List<Object> neighbours = new ArrayList<>();
    static final CyclicBarrier turn = new CyclicBarrier(THREADS, Busy::nextTurn);
    static IntBuffer ledger;
    static String template;
    static int idleSteps, loaded;
    static volatile long computed;

    final int entry;
    volatile Token tokens;
    volatile Object garbage;

    Busy(int index) {
        entry = 2 * index;
        setDaemon(true);
    }

    static void nextTurn() {
        for (int count : PLUGIN_OBJECTS) {
            try {
                String renamed = template.replace("Plugin00000", String.format("Plugin%05d", loaded++));
                Class<?> plugin = new Loader().define(renamed.getBytes("ISO-8859-1"));
                List<Object> objects = new ArrayList<>(Collections.singleton(plugin));
                if (count > 0) objects.add(plugin.getConstructor().newInstance());
                while (objects.size() <= count) {
                    objects.add(((Supplier<?>) objects.get(1)).get());
                    // These stay, so that a collector finds too little garbage here to move it.
                    if (loaded < 60) neighbours.add(new byte[200]);
                }
                plugins.add(objects);
            } catch (IOException | ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
            if (plugins.size() > KEPT_PLUGINS) plugins.remove();
        }
        System.gc();
    }

    static void compute(int steps) {
        long sum = computed;
        for (int i = 0; i < steps; i++) sum = sum * 31 + i;
        computed = sum;
    }

    void makeToken() {
        int count = ledger.get(entry) + 1;
        ledger.put(entry, count);
        garbage = null;
        tokens = new Token(tokens);
        ledger.put(entry + 1, count);
    }

    void takeTurn(boolean isOdd, Random random) {
        for (long end = System.nanoTime() + 150_000_000; System.nanoTime() < end; ) {
            for (int i = 0; i < 10_000; i++) {
                garbage = isOdd ? new Odd() : new Even();
                if (idleSteps > 0) compute(idleSteps);
            }
            makeToken();
            garbage = new byte[random.nextInt(random.nextInt(100) == 0 ? 1_000_000 : 3000)];
        }
        garbage = null;
    }

    @Override
    public void run() {
        Random random = new Random(entry);
        for (boolean isOdd = false; ; isOdd = !isOdd) {
            takeTurn(isOdd, random);
            try {
                turn.await();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile(args[0], "rw")) {
            ledger = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length()).asIntBuffer();
        }
        idleSteps = Integer.parseInt(args[1]);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Busy.class.getResourceAsStream("Busy$Plugin00000.class")) {
            for (int next; (next = in.read()) >= 0; ) bytes.write(next);
        }
        template = bytes.toString("ISO-8859-1");
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            try {
                error.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        Class.forName("Busy$Token");
        for (int i = 0; i < THREADS; i++) new Busy(i).start();
        // One more runs without making anything, after its last object.
        Thread computer = new Thread(() -> {
            for (long[] last = null; ; compute(last.length * 50_000_000)) last = new long[1];
        });
        computer.setDaemon(true);
        computer.start();
        System.out.println("READY");
        System.in.read();
    }
}
