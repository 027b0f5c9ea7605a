package hotcore;

/** The build copies this class for each class whose initialiser runs on the target. */
final class Initialiser extends ClassState {
    /** Calls that initialiser. */
    private static native void clinit();

    @Override
    void run() {
        clinit();
    }
}
