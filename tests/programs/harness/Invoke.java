import java.util.Arrays;

/** Calls a static method of ints on a real JVM: {@code Invoke CLASS METHOD [INT]...}. */
public final class Invoke {
    private Invoke() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Object[] values = Arrays.stream(args).skip(2).map(Integer::valueOf).toArray();
        Class<?>[] types = new Class<?>[values.length];
        Arrays.fill(types, int.class);
        Class.forName(args[0]).getMethod(args[1], types).invoke(null, values);
    }
}
