package hotcore;

import java.lang.reflect.Array;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;

/** Copies plain data from the build's own JVM, such as the result of a method that is {@link OnHost}. */
final class HostObjects {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Map<Object, ImageObject> copies = new IdentityHashMap<>();
    private final Class<?> maker;
    private final Consumer<Class<?>> initialiser;

    /** {@code initialiser} hears of the class of each instance, before that is copied. */
    HostObjects(Class<?> maker, Consumer<Class<?>> initialiser) {
        this.maker = maker;
        this.initialiser = initialiser;
    }

    /** A box stands for its primitive here. Any other value is null, a string, a class or an array of those. */
    static JavaConstant constant(Object value) {
        JavaConstant primitive = JavaConstant.forBoxedPrimitive(value);
        return primitive != null ? primitive : value == null ? JavaConstant.NULL_POINTER
                : new HostObjects(null, type -> {
                    throw new IllegalArgumentException("a " + type.getName() + " is no constant");
                }).copy(value);
    }

    /** Strings become interned ones, and an enum's constant becomes the image's own. */
    ImageObject copy(Object object) {
        if (object == null || object instanceof ImageObject) {
            return (ImageObject) object;
        } else if (object instanceof String) {
            return Literals.string((String) object);
        } else if (object instanceof Class<?>) {
            return Literals.mirror((Class<?>) object);
        } else if (copies.containsKey(object)) {
            return copies.get(object);
        } else if (object.getClass().isArray()) {
            return copyArray(object);
        }
        initialiser.accept(object.getClass());
        if (object instanceof Enum<?>) {
            Enum<?> constant = (Enum<?>) object;
            return ImageObject.of(ImageField.named(constant.getDeclaringClass(), constant.name()).read(null));
        }
        ImageObject copy = ImageObject.instance(object.getClass(), maker);
        copies.put(object, copy);
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            ImageField.declaredBy(type).stream().filter(field -> !field.isStatic())
                    .forEach(field -> copyField(object, field, copy));
        }
        return copy;
    }

    private ImageObject copyArray(Object array) {
        int length = Array.getLength(array);
        ImageObject copy = ImageObject.array(array.getClass(), length, maker);
        copies.put(array, copy);
        for (int index = 0; index < length; index++) {
            if (copy.elementKind == JavaKind.Object) {
                copy.references[index] = copy(((Object[]) array)[index]);
            } else {
                copy.set(index, JavaConstant.forBoxedPrimitive(Array.get(array, index)));
            }
        }
        return copy;
    }

    private void copyField(Object object, ImageField field, ImageObject copy) {
        long offset = field.getOffset();
        switch (field.kind) {
            case Object: copy.references[field.index] = copy(UNSAFE.getObject(object, offset)); break;
            case Boolean: case Byte: copy.setBits(field.index, UNSAFE.getByte(object, offset)); break;
            case Char: copy.setBits(field.index, UNSAFE.getChar(object, offset)); break;
            case Short: copy.setBits(field.index, UNSAFE.getShort(object, offset)); break;
            case Int: case Float: copy.setBits(field.index, UNSAFE.getInt(object, offset)); break;
            default: copy.setBits(field.index, UNSAFE.getLong(object, offset)); break;
        }
    }
}
