package hotcore;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** Updates one field of type {@code int}. The build makes a copy of this class for each field, and its object. */
final class IntUpdater extends AtomicIntegerFieldUpdater<Object> {
    private Class<?> holder;

    private static native int load(Object object);

    private static native void store(Object object, int value);

    @Override
    public int get(Object object) {
        return load(UpdaterSubstitutions.checked(holder, object));
    }

    @Override
    public void set(Object object, int value) {
        store(UpdaterSubstitutions.checked(holder, object), value);
    }

    @Override
    public void lazySet(Object object, int value) {
        set(object, value);
    }

    @Override
    public boolean compareAndSet(Object object, int expected, int value) {
        int seen = get(object);
        set(object, seen == expected ? value : seen);
        return seen == expected;
    }

    @Override
    public boolean weakCompareAndSet(Object object, int expected, int value) {
        return compareAndSet(object, expected, value);
    }
}
