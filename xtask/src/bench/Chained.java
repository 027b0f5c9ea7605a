import java.util.concurrent.locks.ReentrantLock;

/** Keeps a linked list of as many nodes as the argument says, and holds a lock. Prints READY, and ends with its input. */
public class Chained {
    static final ReentrantLock LOCK = new ReentrantLock();
    static Chained first;
    Chained next;

    public static void main(String[] args) throws Exception {
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            Chained node = new Chained();
            node.next = first;
            first = node;
        }
        LOCK.lock();
        System.gc();
        System.out.println("READY");
        System.in.read();
    }
}
