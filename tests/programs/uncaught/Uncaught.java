/** Ends with the exception that its argument names. */
public class Uncaught {
    private static Exception wrap(int causes) {
        return causes == 0 ? new Exception() : new Exception("cause", wrap(causes - 1));
    }

    /** A chain of exceptions whose last has the one at {@code entrance} as its cause. */
    private static Exception circle(int length, int entrance) {
        Exception[] all = new Exception[length];
        for (int index = 0; index < length; index++) {
            all[index] = new Exception(String.valueOf(index));
        }
        for (int index = 0; index < length; index++) {
            all[index].initCause(all[index + 1 < length ? index + 1 : entrance]);
        }
        return all[0];
    }

    private static Exception deep(int depth) {
        return depth == 0 ? new IllegalStateException("deep") : deep(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "causes": throw new Exception("top", wrap(40));
            case "pair": throw circle(2, 0);
            case "lasso": throw circle(37, 11);
            case "deep": throw new Exception("shallow", new Exception(deep(1500).getMessage(), deep(2000)));
            default: throw new Exception("two\nlines, a \\, half \ud83d and whole \ud83d\ude00");
        }
    }
}
