package hotcore;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** Updates one field of type {@code long}. The build makes a copy of this class for each field, and its object. */
final class LongUpdater extends AtomicLongFieldUpdater<Object> {
    private Class<?> holder;

    private static native long load(Object object);

    private static native void store(Object object, long value);

    @Override
    public long get(Object object) {
        return load(UpdaterSubstitutions.checked(holder, object));
    }

    @Override
    public void set(Object object, long value) {
        store(UpdaterSubstitutions.checked(holder, object), value);
    }

    @Override
    public void lazySet(Object object, long value) {
        set(object, value);
    }

    @Override
    public boolean compareAndSet(Object object, long expected, long value) {
        long seen = get(object);
        set(object, seen == expected ? value : seen);
        return seen == expected;
    }

    @Override
    public boolean weakCompareAndSet(Object object, long expected, long value) {
        return compareAndSet(object, expected, value);
    }
}
