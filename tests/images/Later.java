import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

/** What format 2 adds: initialisers that run on the target, fields of {@code Class}, references and bytes. */
public class Later {
    static class Noisy {
        static int count = 3;

        static {
            System.out.println(Noisy.class.getSimpleName());
        }
    }

    public static void main(String[] words) {
        IntSupplier next = () -> Noisy.count++;
        System.out.write('>');
        System.out.println(next.getAsInt() + next.getAsInt());
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(new int[words.length], queue);
        System.gc();
        System.out.println(weak.get() == null && System.nanoTime() != 0);
    }
}
