import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;

/** Objects that a compiler can remove or put off, and the ways in which a program could tell. */
public class Escapes {
    private static final class Vector {
        final int x;
        final double y;
        Vector link;

        Vector(int x, double y) {
            this.x = x;
            this.y = y;
        }

        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        int over(int divisor) {
            return x / divisor;
        }
    }

    private static final ArrayList<Integer> NUMBERS = new ArrayList<>(List.of(3, 1000, -7, 12));
    private static Object kept;

    /** It needs no object, however often it turns. */
    public static long temporaries(int turns) {
        Vector sum = new Vector(0, 0);
        long total = 0;
        for (int i = 0; i < turns; i++) {
            int turn = i;
            sum = sum.plus(new Vector(i, 0.5));
            int[] pair = {i, sum.x};
            total += pair[0] ^ pair[1];
            total += fold((a, b) -> a * turn + b, i);
            Function<Integer, Long> square = it -> (long) it * it;
            total += square.apply(i + 1000);
            for (int number : NUMBERS) {
                total += number;
            }
        }
        return total + (long) sum.y;
    }

    private static int fold(IntBinaryOperator operator, int x) {
        return operator.applyAsInt(operator.applyAsInt(x, 1), 2);
    }

    private static Vector leavesAfterALoop(int turns) {
        Vector sum = new Vector(1, -0d);
        for (int i = 0; i < turns; i++) {
            sum = sum.plus(new Vector(i, 1));
        }
        return sum;
    }

    private static void leavesAsARing(int turns) {
        for (int i = 0; i < turns; i++) {
            Vector first = new Vector(i, 1).plus(new Vector(2, 2)), second = new Vector(-i, 2);
            first.link = second;
            second.link = first;
            if (i == 2) {
                kept = first;
            }
            Show.flags(kept == first, kept == second, first == second.link);
        }
    }

    private static void boxes(int value) {
        Integer first = value, second = value, same = first;
        Long wide = (long) value;
        Show.flags(first == second, first == same, first.equals(second), wide == Long.valueOf(value));
        Show.values(first + wide, (char) (Character) (char) value);
    }

    private static int refusedByALocalArray(Object value) {
        Object[] tasks = new Runnable[1];
        tasks[0] = value;
        return tasks.length;
    }

    private static int changedBeforeAThrow(int divisor) {
        Vector vector = new Vector(7, 0);
        int[] steps = new int[2];
        try {
            steps[0] = 1;
            steps[1] = vector.over(divisor);
            steps[0] = Math.max(steps[1], vector.link.x);
        } catch (ArithmeticException | NullPointerException e) {
            System.out.println(e.getStackTrace()[0]);
        }
        return steps[0] * 100 + steps[1];
    }

    /** Leaves no room for anything, and throws. */
    private static void fillTheHeap(int length) {
        try {
            while (true) {
                Object[] link = new Object[length];
                link[0] = kept;
                kept = link;
            }
        } catch (OutOfMemoryError e) {
            if (length == 1) {
                throw e;
            }
            fillTheHeap(length / 8);
        }
    }

    /** The last vector must be made before the heap fills, though nothing needs it until then. */
    private static void madeBeforeTheHeapFills() {
        Vector spare = new Vector(1, 1).plus(new Vector(2, 2));
        try {
            fillTheHeap(1 << 15);
        } catch (OutOfMemoryError e) {
            kept = spare;
        }
    }

    public static void main(String[] args) {
        Show.values(temporaries(Opaque.of(50)), leavesAfterALoop(Opaque.of(9)).x);
        Show.doubles(leavesAfterALoop(Opaque.of(0)).y, leavesAfterALoop(Opaque.of(3)).y);
        leavesAsARing(Opaque.of(4));
        Show.values(((Vector) kept).link.x, ((Vector) kept).link.link.x);
        boxes(Opaque.of(127));
        boxes(Opaque.of(128));
        try {
            Show.values(refusedByALocalArray(Opaque.ref("text")));
        } catch (ArrayStoreException e) {
            System.out.println(e.getMessage());
        }
        Show.values(changedBeforeAThrow(Opaque.of(0)), changedBeforeAThrow(Opaque.of(2)));
        HashMap<String, Integer> ages = new HashMap<>(Map.of("a", 1, "b", 200));
        for (Map.Entry<String, Integer> entry : ages.entrySet()) {
            Show.values(entry.getValue());
        }
        madeBeforeTheHeapFills();
        Show.type(kept);
    }
}
