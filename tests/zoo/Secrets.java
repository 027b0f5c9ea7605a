import java.util.concurrent.CountDownLatch;

/**
 * Drops many copies of a secret and collects, then lets threads come and go, so that the JVM fills
 * their allocation buffers over the copies. It ends with its input, by a crash if an argument says how.
 */
public class Secrets {
    static final class Node { final Node next; final byte[] load = new byte[100]; Node(Node next) { this.next = next; } }

    static volatile Object sink;
    static int[] inField;

    /** The secret is each of these plus one, so that the class file does not hold it. */
    static void dropSecrets(int copies, int bytes) {
        for (int i = 0; i < copies; i++) {
            byte[] request = new byte[bytes];
            for (int at = 20; at + 11 < bytes; at += 100) {
                for (int j = 0; j < 11; j++) request[at + j] = (byte) ("gtmsdq1,ov/".charAt(j) + 1);
            }
            sink = request;
        }
        sink = null;
    }

    static int[] numbers(int first) {
        int[] numbers = new int[1234];
        for (int i = 0; i < numbers.length; i++) numbers[i] = first + i;
        return numbers;
    }

    static void crash(String how) throws ReflectiveOperationException {
        if (how.equals("memory")) for (Node all = null; ; ) all = new Node(all);
        java.lang.reflect.Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("putAddress", long.class, long.class).invoke(field.get(null), 0L, 0L);
    }

    public static void main(String[] args) throws Exception {
        dropSecrets(20_000, 200);
        dropSecrets(200, 60_000);
        System.gc();
        System.gc();
        CountDownLatch started = new CountDownLatch(4);
        for (int i = 0; i < 8; i++) {
            boolean stays = i % 2 == 0;
            Thread thread = new Thread(() -> {
                sink = new Object();
                if (stays) started.countDown();
                while (stays) java.util.concurrent.locks.LockSupport.park();
            });
            thread.setDaemon(true);
            thread.start();
            if (!stays) thread.join();
        }
        started.await();
        inField = numbers(1_000_000);
        int[] onStack = numbers(2_000_000);
        numbers(3_000_000);
        System.out.println("READY");
        System.in.read();
        if (args.length > 0) crash(args[0]);
        sink = onStack;
    }
}
