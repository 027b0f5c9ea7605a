package hotcore;

import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.Signature;

/** What an instruction that names a constant, class, field or method does in an image. */
abstract class Link {
    /** The class that must be initialised first, or null. */
    final Class<?> initialises;

    private Link(Class<?> initialises) {
        this.initialises = initialises;
    }

    /** Pushes a value. */
    static final class Constant extends Link {
        final JavaConstant value;

        Constant(JavaConstant value, Class<?> initialises) {
            super(initialises);
            this.value = value;
        }
    }

    /** Gives the class of an allocation, a cast or a test. */
    static final class Type extends Link {
        final Class<?> type;

        Type(Class<?> type, boolean isNew) {
            super(isNew ? type : null);
            this.type = type;
        }
    }

    /** Loads or stores a field. */
    static final class Access extends Link {
        final ImageField field;
        final boolean isStore;

        Access(ImageField field, boolean isStore) {
            super(field.isStatic() ? field.holder : null);
            this.field = field;
            this.isStore = isStore;
        }
    }

    /** Calls a method. */
    static final class Call extends Link {
        final ResolvedJavaMethod method;
        /** Whether the receiver's class chooses what runs. */
        final boolean isVirtual;
        /** Whether the first argument must not be null, even if a static substitute takes it. */
        final boolean hasReceiver;

        Call(ResolvedJavaMethod method, boolean isVirtual, boolean hasReceiver) {
            super(method.isStatic() && !method.isClassInitializer() ? Graal.holder(method) : null);
            this.method = method;
            this.isVirtual = isVirtual;
            this.hasReceiver = hasReceiver;
        }

        static Call direct(ResolvedJavaMethod method) {
            return new Call(method, false, !method.isStatic());
        }
    }

    /** Accesses a variable through a {@code VarHandle}, whose class has the code. */
    static final class HandleCall extends Link {
        final String name;
        /** It leaves out the handle. */
        final Signature signature;

        HandleCall(String name, Signature signature) {
            super(null);
            this.name = name;
            this.signature = signature;
        }
    }

    /** Throws an error, since the instruction cannot work in an image. */
    static final class Failure extends Link {
        /** The method of {@link Failures} that makes the error. */
        final ResolvedJavaMethod maker;
        final String message;

        Failure(String maker, String message) {
            super(null);
            this.maker = Graal.method(Failures.class, maker);
            this.message = message;
        }

        static Failure outside(String reason) {
            return new Failure("outside", reason);
        }

        static Failure of(LinkageError error) {
            return new Failure(error instanceof NoClassDefFoundError ? "missingClass" : "unlinked", describe(error));
        }

        static String describe(Throwable error) {
            String message = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
            return error instanceof NoClassDefFoundError && !message.contains(" ")
                    ? "the class " + message.replace('/', '.') + " is not on the class path" : message;
        }
    }
}
