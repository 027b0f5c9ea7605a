package hotcore;

/** The program cannot be built. The message says why, and through which calls. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
        super(message);
    }
}
