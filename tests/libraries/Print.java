import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.Callable;

/** How the programs that use libraries show their results. */
final class Print {
    private Print() {}

    /** One line, with the elements of any array. */
    static void values(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) {
            String text = Arrays.deepToString(new Object[] {value});
            line.add(text.substring(1, text.length() - 1));
        }
        System.out.println(line);
    }

    /** The exception that a call must throw. */
    static void failure(Callable<?> call) {
        try {
            throw new AssertionError("it returned " + call.call());
        } catch (Exception expected) {
            System.out.println(expected);
        }
    }
}
