package hotcore;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Deque;
import jdk.vm.ci.meta.JavaKind;

/**
 * Keeps one class initialiser to what no program could tell from its running later.
 *
 * <p>It may change its own class and the objects that it makes. Of all else it may use only what a
 * program cannot see change: final fields, and the tables and caches of {@link CheckedClasses}.
 */
final class Isolation {
    /** The initialiser must run on the target. */
    static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Abandoned(String reason) {
            super(reason, null, false, false);
        }
    }

    /** The class that is being initialised. */
    final Class<?> subject;

    private final Deque<Runnable> undoings = new ArrayDeque<>();

    Isolation(Class<?> subject) {
        this.subject = subject;
    }

    /** Takes back all that the initialiser has changed. */
    void undo() {
        undoings.forEach(Runnable::run);
        ImageField.declaredBy(subject).forEach(ImageField::reset);
    }

    /** An object of the image is never collected, so a weak reference there would never be cleared. */
    void allowNew(Class<?> type, Class<?> caller) {
        if (Reference.class.isAssignableFrom(type) && !CheckedClasses.hidesState(caller)) {
            throw new Abandoned("it makes a " + type.getName());
        }
    }

    /** {@code object} is the cell of a static field. */
    void allowLoad(ImageObject object, ImageField field) {
        boolean isHidden = isHidden(object, field);
        if (!isHidden && object.maker != subject && !field.isFinal()) {
            throw new Abandoned("it reads " + field.format("%H.%n"));
        }
        // Such as the array that holds an enum's constants.
        boolean isJavacs = field.isStatic() && field.isSynthetic();
        if ((isHidden || isJavacs) && field.kind == JavaKind.Object) {
            ImageObject value = field.isFact() ? ImageObject.of(field.read(object)) : object.references[field.index];
            settle(value, field.isStatic() ? !isJavacs : object.isSettled || field.holder == Class.class);
        }
    }

    void allowStore(ImageObject object, ImageField field) {
        if (object.maker != subject) {
            if (!isHidden(object, field)) {
                throw new Abandoned("it changes " + field.format("%H.%n"));
            }
            remember(object, field.index);
        }
    }

    void allowElementLoad(ImageObject array, int index) {
        if (array.maker != subject && !array.isSettled && !array.isFrozen) {
            throw new Abandoned("it reads an array that another class may change");
        } else if (array.isSettled && array.references != null) {
            settle(array.references[index], true);
        }
    }

    void allowElementStore(ImageObject array, int index) {
        if (array.maker != subject) {
            if (!array.isSettled) {
                throw new Abandoned("it changes another class's array");
            }
            remember(array, index);
        }
    }

    private static boolean isHidden(ImageObject object, ImageField field) {
        return object.isSettled || field.isChecked;
    }

    /** An immutable object may hold a program's mutable ones, so only its own arrays are trusted. */
    private static void settle(ImageObject value, boolean isDeep) {
        if (value == null) {
            return;
        }
        value.isFrozen |= value.elementKind != null;
        value.isSettled |= isDeep && (value.elementKind != null || Graal.isJdk(value.type) || Graal.isOurs(value.type));
    }

    private void remember(ImageObject object, int index) {
        if (object.references != null) {
            ImageObject old = object.references[index];
            undoings.push(() -> object.references[index] = old);
        }
        if (object.elementKind != JavaKind.Object) {
            long old = object.bits(index);
            undoings.push(() -> object.setBits(index, old));
        }
    }
}
