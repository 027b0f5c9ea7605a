package hotcore;

import java.lang.reflect.Array;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;

/** The image's heap as one class initialiser sees it, with Java's checks and those of its {@link Isolation}. */
final class BuildHeap {
    /** Garbage counts too. */
    private static final long MOST_BYTES = 64 << 20;
    private static final int HEADER_BYTES = 16;

    private final Isolation isolation;
    private long allocated;

    BuildHeap(Isolation isolation) {
        this.isolation = isolation;
    }

    Class<?> subject() {
        return isolation.subject;
    }

    void initialise(Class<?> type) {
        Initialisers.require(type, subject());
    }

    static ImageObject nonNull(ImageObject object) {
        if (object == null) {
            throw new Isolation.Abandoned("it follows a null pointer");
        }
        return object;
    }

    static Class<?> arrayOf(Class<?> element) {
        return Array.newInstance(element, 0).getClass();
    }

    ImageObject newInstance(Class<?> type, Class<?> caller) {
        isolation.allowNew(type, caller);
        charge(ImageField.countOf(type), Integer.BYTES);
        return ImageObject.instance(type, subject());
    }

    ImageObject newArray(Class<?> type, long length) {
        JavaKind element = JavaKind.fromJavaClass(type.getComponentType());
        charge(length, element.isObject() ? Integer.BYTES : element.getByteCount());
        return ImageObject.array(type, (int) length, subject());
    }

    /** {@code multianewarray}, from dimension {@code depth} on. */
    ImageObject newArrays(Class<?> type, long[] lengths, int depth) {
        for (long length : lengths) {
            charge(Math.min(length, 0), 1);
        }
        ImageObject array = newArray(type, lengths[depth]);
        for (int index = 0; depth + 1 < lengths.length && index < lengths[depth]; index++) {
            array.references[index] = newArrays(type.getComponentType(), lengths, depth + 1);
        }
        return array;
    }

    JavaConstant load(ImageObject object, ImageField field) {
        isolation.allowLoad(object, field);
        return field.read(object);
    }

    /** Takes the part of the value that the field's kind has. */
    void store(ImageObject object, ImageField field, long bits, ImageObject reference) {
        isolation.allowStore(object, field);
        switch (field.kind) {
            case Object: object.references[field.index] = reference; break;
            case Boolean: object.setBits(field.index, bits & 1); break;
            case Byte: object.setBits(field.index, (byte) bits); break;
            case Char: object.setBits(field.index, (char) bits); break;
            case Short: object.setBits(field.index, (short) bits); break;
            default: object.setBits(field.index, bits); break;
        }
    }

    void allowElementLoad(ImageObject array, int index) {
        requireRange(array, index, 1);
        isolation.allowElementLoad(array, index);
    }

    void storeElement(ImageObject array, int index, long bits, ImageObject reference) {
        requireRange(array, index, 1);
        isolation.allowElementStore(array, index);
        if (array.elementKind != JavaKind.Object) {
            array.setBits(index, bits);
        } else if (reference == null || array.type.getComponentType().isAssignableFrom(reference.type)) {
            array.references[index] = reference;
        } else {
            throw new Isolation.Abandoned("it stores an element of the wrong class");
        }
    }

    void copy(ImageObject source, int from, ImageObject target, int to, int count) {
        if (nonNull(source).elementKind == null || source.elementKind != nonNull(target).elementKind) {
            throw new Isolation.Abandoned("it copies between different types");
        }
        requireRange(source, from, count);
        requireRange(target, to, count);
        // A copy counts as an allocation, so that a loop of large ones ends too.
        charge(count, 1);
        boolean isObject = source.elementKind == JavaKind.Object;
        for (int step = 0; step < count; step++) {
            int at = from < to ? count - 1 - step : step;
            allowElementLoad(source, from + at);
            storeElement(target, to + at, isObject ? 0 : source.bits(from + at),
                    isObject ? source.references[from + at] : null);
        }
    }

    ImageObject duplicate(ImageObject object, Class<?> caller) {
        if (object.elementKind != null) {
            ImageObject copy = newArray(object.type, object.length());
            copy(object, 0, copy, 0, object.length());
            return copy;
        } else if (!Cloneable.class.isAssignableFrom(object.type)) {
            throw new Isolation.Abandoned("it clones what is not Cloneable");
        }
        ImageObject copy = newInstance(object.type, caller);
        for (Class<?> type = object.type; type != null; type = type.getSuperclass()) {
            ImageField.declaredBy(type).stream().filter(field -> !field.isStatic())
                    .forEach(field -> copy.set(field.index, load(object, field)));
        }
        return copy;
    }

    private static void requireRange(ImageObject array, int start, int count) {
        if (start < 0 || count < 0 || count > array.length() - start) {
            throw new Isolation.Abandoned("an index is out of bounds");
        }
    }

    private void charge(long count, int size) {
        allocated += HEADER_BYTES + count * size;
        if (count < 0 || allocated > MOST_BYTES) {
            throw new Isolation.Abandoned(count < 0 ? "a length is negative" : "it takes too much memory");
        }
    }
}
