import java.util.*;
import java.util.concurrent.CountDownLatch;

/**
 * Four threads that fill a used eden with 11.7 million objects of mixed sizes, and then go on
 * allocating, slowly enough that no collection is due. It ends with its input.
 */
public class Allocating extends Thread {
    static final int THREADS = 4, OBJECTS = 11_700_000;
    static final CountDownLatch filled = new CountDownLatch(THREADS);
    static volatile Object sink;
    static volatile long computed;

    static final class Link { Link next; long value; }

    static void allocate(Random random, int count) {
        for (int i = 0; i < count; i++) {
            switch (random.nextInt(4)) {
                case 0: sink = new byte[random.nextInt(40)]; break;
                case 1: sink = new Object[random.nextInt(6)]; break;
                case 2: sink = new Object(); break;
                default: sink = new Link();
            }
        }
    }

    @Override
    public void run() {
        Random random = new Random(getId());
        allocate(random, OBJECTS / THREADS);
        filled.countDown();
        while (true) {
            allocate(random, 1);
            for (int i = 0; i < 500; i++) computed = computed * 31 + i;
        }
    }

    public static void main(String[] args) throws Exception {
        allocate(new Random(0), 2 * OBJECTS);
        System.gc();
        for (int i = 0; i < THREADS; i++) {
            Thread thread = new Allocating();
            thread.setDaemon(true);
            thread.start();
        }
        filled.await();
        System.out.println("READY");
        System.in.read();
    }
}
