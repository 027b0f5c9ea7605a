package hotcore;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Updates one field of a class. The build makes a copy of this class for each field, and its object. */
final class ReferenceUpdater extends AtomicReferenceFieldUpdater<Object, Object> {
    private Class<?> holder;
    private Class<?> type;

    private static native Object load(Object object);

    private static native void store(Object object, Object value);

    @Override
    public Object get(Object object) {
        return load(UpdaterSubstitutions.checked(holder, object));
    }

    @Override
    public void set(Object object, Object value) {
        store(UpdaterSubstitutions.checked(holder, object), type.cast(value));
    }

    @Override
    public void lazySet(Object object, Object value) {
        set(object, value);
    }

    @Override
    public boolean compareAndSet(Object object, Object expected, Object value) {
        type.cast(value);
        Object seen = get(object);
        set(object, seen == expected ? value : seen);
        return seen == expected;
    }

    @Override
    public boolean weakCompareAndSet(Object object, Object expected, Object value) {
        return compareAndSet(object, expected, value);
    }
}
