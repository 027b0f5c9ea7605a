import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** After READY and a line of input, crashes in compiled code. */
public class Wild {
    static Unsafe unsafe;

    static void store(long address) { unsafe.putLong(address, 1); }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        long good = unsafe.allocateMemory(8);
        for (int i = 0; i < 30_000; i++) store(good);
        System.out.println("READY");
        System.in.read();
        store(1L << 46);
    }
}
