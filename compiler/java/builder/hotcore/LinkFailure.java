package hotcore;

import java.util.Arrays;
import org.graalvm.compiler.graph.NodeSourcePosition;

/** Some code names a class that cannot be loaded or initialised, or makes a call that cannot work. */
final class LinkFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Where that code is, or null. */
    final transient NodeSourcePosition position;

    LinkFailure(String reason, NodeSourcePosition position) {
        super(reason);
        this.position = position;
    }

    /** Runs an action that may load and initialise classes. */
    static void guard(Runnable action, NodeSourcePosition position) {
        try {
            action.run();
        } catch (Error error) {
            throw new LinkFailure(describe(error), position);
        }
    }

    private static String describe(Error error) {
        boolean isWrapper = error instanceof ExceptionInInitializerError && error.getCause() != null;
        Throwable cause = isWrapper ? error.getCause() : error;
        return Arrays.stream(cause.getStackTrace()).filter(frame -> frame.getMethodName().equals("<clinit>"))
                .findFirst().map(frame -> "the class initialiser " + frame + " failed during the build: " + cause)
                .orElse("a class cannot be loaded or initialised: " + cause);
    }
}
