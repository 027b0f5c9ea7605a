package hotcore;

/** A class that is initialised on the target, as JLS 12.4.2 says for one thread. The build makes these. */
class ClassState {
    private String name;
    /** Those of its superclass and interfaces that come first. */
    private ClassState[] parents;
    /** Whether its initialisation has begun, and has not failed. Code tests this before it calls. */
    private boolean isUsable;
    private boolean hasFailed;
    /** The list of those under way. If the machine stops a call, it marks them as failed. */
    private static ClassState innermost;
    private ClassState outer;

    @Alias("java.lang.Throwable")
    private static native void cause(Throwable self, Throwable cause);

    static void initialise(ClassState state) {
        if (state.isUsable) {
            return;
        } else if (state.hasFailed) {
            throw new NoClassDefFoundError("Could not initialize class ".concat(state.name));
        }
        state.outer = innermost;
        innermost = state;
        state.isUsable = true;
        try {
            for (ClassState parent : state.parents) {
                initialise(parent);
            }
            state.run();
            innermost = state.outer;
        } catch (Throwable thrown) {
            state.isUsable = false;
            state.hasFailed = true;
            innermost = state.outer;
            if (thrown instanceof Error) {
                throw thrown;
            }
            Error wrapper = new ExceptionInInitializerError(thrown);
            cause(wrapper, thrown);
            throw wrapper;
        }
    }

    void run() {
        // The class has no initialiser of its own.
    }
}
