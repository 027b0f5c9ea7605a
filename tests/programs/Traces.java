import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Supplier;

/** Stack traces, with causes and suppressed exceptions. Frames below main differ, so none is shown. */
public class Traces {
    private static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(String message, boolean isWritable) {
            super(message, null, isWritable, isWritable);
        }
    }

    private static final class Resource implements AutoCloseable {
        private final String name;

        Resource(String name) {
            this.name = name;
        }

        @Override
        public void close() {
            throw new IllegalStateException(name, new Failure("closing", true));
        }
    }

    private static final class Built {
        final Throwable where = new Throwable("in a constructor");
    }

    private static void frames(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("Traces")) {
                System.out.println(frame);
                System.out.println(String.join(" ", frame.getClassName(), frame.getMethodName(), frame.getFileName()));
                Show.values(frame.getLineNumber());
            }
        }
    }

    private static void print(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        int below = -1;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (below >= 0 || frame.getMethodName().equals("main")) {
                below++;
            }
        }
        for (String line : text.toString().split("\n")) {
            String words = line.trim();
            if (words.startsWith("... ")) {
                int shared = Integer.parseInt(words.substring(4, words.length() - 5)) - below;
                if (shared > 0) {
                    System.out.print(line.substring(0, line.indexOf('.') + 4));
                    System.out.println(shared);
                }
            } else if (!words.startsWith("at ") || words.startsWith("at Traces")) {
                System.out.println(line);
            }
        }
    }

    private static int divide(int by) {
        return 1 / by;
    }

    private static void wrap() {
        try {
            divide(Opaque.ref(new int[1])[0]);
        } catch (ArithmeticException cause) {
            throw new IllegalArgumentException("wrapped", cause);
        }
    }

    private static void resources() {
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            Show.flags(first == second);
            wrap();
        }
    }

    private static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }

    private static Throwable refill(Throwable old) {
        return old.fillInStackTrace();
    }

    public static void main(String[] args) {
        try {
            resources();
        } catch (IllegalArgumentException thrown) {
            frames(thrown);
            frames(thrown.getCause());
            print(thrown);
        }
        frames(new Failure("own constructors are left out", true));
        frames(new Built().where);
        Supplier<Throwable> lambda = () -> new Throwable();
        frames(lambda.get());

        Throwable changed = deep(2);
        frames(changed);
        frames(refill(changed));
        changed.getStackTrace()[0] = null;
        Show.flags(changed.getStackTrace()[0] != null);
        changed.setStackTrace(new StackTraceElement[] {new StackTraceElement("Traces", "set", null, -1)});
        print(changed);

        Throwable frameless = new Failure("frameless", false);
        frameless.addSuppressed(changed);
        Show.values(refill(frameless).getStackTrace().length, frameless.getSuppressed().length);

        Throwable one = new Throwable("one");
        Throwable other = new Throwable("other", one);
        one.initCause(other).addSuppressed(other);
        print(one);
        Show.values(deep(1100).getStackTrace().length);
    }
}
