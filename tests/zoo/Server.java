import java.util.*;

/**
 * Keeps 4,000 objects that a collection has copied and 4,000 that several threads made after it, in an
 * eden that was full of waste. It ends with its input.
 */
public class Server {
    static final class Kept {}
    static final class Fresh {}
    static final class Waste {}

    static final List<Object> all = Collections.synchronizedList(new ArrayList<>());
    static volatile Object sink;

    static void onFourThreads(Runnable work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) threads.add(new Thread(work));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws Exception {
        Runnable refill = () -> {
            for (int i = 0; i < 1000; i++) all.add(new Fresh());
        };
        onFourThreads(() -> {
            for (int i = 0; i < 1_000_000; i++) sink = new Waste();
        });
        sink = null;
        for (int i = 0; i < 4000; i++) all.add(new Kept());
        System.gc();
        onFourThreads(refill);
        System.out.println("READY");
        System.in.read();
    }
}
